import XCTest

final class Everything: XCTestCase {
    private let app = XCUIApplication(bundleIdentifier: "org.example.shop")
    private var vars: [String: String] = [:]

    override func setUp() {
        continueAfterFailure = false
    }

    func testDoEverything_row1() {
        doEverything(["tea": "Sencha", "count": "1"])
    }

    func testDoEverything_row2() {
        doEverything(["tea": "Assam", "count": "2"])
    }

    private func doEverything(_ row: [String: String]) {
        launch(environment: ["MODE": "test"], arguments: ["-fast"])
        addTeardownBlock { [self] in
            app.typeText("\n")
        }
        addTeardownBlock { [self] in
            if testRun?.totalFailureCount != 0 {
                app.navigationBars.buttons.element(boundBy: 0).tap()
            }
        }
        find(elements(.button, label: "Pay", within: elements(id: "cart").descendants(matching: .any)), timeout: 9).tap()
        find(elements().matching(NSPredicate(format: "identifier MATCHES %@", argumentArray: ["row\\..*"])), at: -1).doubleTap()
        find(elements().matching(NSPredicate(format: "label MATCHES %@", argumentArray: ["(?s:.*)(?i:^sen)(?s:.*)"]))).press(forDuration: 0.8)
        setChecked(find(elements(.switch).matching(NSPredicate(format: "label CONTAINS %@", argumentArray: ["Gift"]))), true)
        fill(find(elements(label: "Password").matching(NSPredicate(format: "elementType IN %@", argumentArray: [[XCUIElement.ElementType.textField.rawValue, XCUIElement.ElementType.secureTextField.rawValue, XCUIElement.ElementType.textView.rawValue]]))), with: secret("PASSWORD"))
        find(elements().matching(NSPredicate(format: "identifier IN %@", argumentArray: [["a", "b"]]))).tap()
        app.typeText("\(lookUp(row, "tea"))\n")
        vars["total"] = textOf(find(elements(id: "total")))
        app.typeText("\t")
        fill(find(elements(id: "a")), with: "")
        erase(find(elements(id: "a")), count: 2)
        scroll(find(elements(id: "list")), to: elements(label: "End"), by: CGVector(dx: 0, dy: -0.4), most: 15)
        find(elements(id: "a")).press(forDuration: 1, thenDragTo: find(elements(id: "b")))
        swipe(find(elements(id: "list")), by: CGVector(dx: 0, dy: -0.125))
        swipe(app, by: CGVector(dx: -1, dy: 0))
        app.coordinate(withNormalizedOffset: .zero).withOffset(CGVector(dx: 1, dy: 2)).press(forDuration: 0.05, thenDragTo: app.coordinate(withNormalizedOffset: .zero).withOffset(CGVector(dx: 3, dy: 4)))
        swipe(find(elements(id: "list")), by: CGVector(dx: 0.125, dy: 0))
        app.navigationBars.buttons.element(boundBy: 0).tap()
        launch(environment: [:], arguments: [])
        eventually { count(elements(id: "a")) > 0 }
        eventually(timeout: 3) { count(elements(id: "a")) == 0 }
        waitForScreen(changed: false)
        Thread.sleep(forTimeInterval: 1)
        if count(elements(label: "Accept")) > 0 {
            add(["tea": lookUp(vars, "total")])
        } else {
            app.navigationBars.buttons.element(boundBy: 0).tap()
        }
        XCTFail("This step needs a person: Sign it")
        eventually { count(elements().matching(NSPredicate(format: "identifier MATCHES %@", argumentArray: ["row\\..*"]))) >= Int(lookUp(row, "count"))! }
        eventually { valueOf(only(elements(id: "a")))?.range(of: "^\\d", options: .regularExpression) != nil }
        eventually { labelOf(only(elements(id: "a")))?.contains("x") == true }
        eventually { textOf(only(elements(id: "a"))) == lookUp(vars, "total") }
        eventually { only(elements(id: "a"))?.isEnabled == true }
        eventually { only(elements(id: "a"))?.isEnabled == false }
        eventually { isOn(only(elements(id: "a"))) }
        eventually { only(elements(id: "a"))?.value(forKey: "hasKeyboardFocus") as? Bool == true }
        eventually { only(elements(id: "a"))?.isHittable == true }
        app.coordinate(withNormalizedOffset: CGVector(dx: 0.5, dy: 1)).tap()
        find(elements(id: "map")).pinch(withScale: 2, velocity: 1)
        waitForScreen(changed: true)
        XCUIDevice.shared.system.open(URL(string: "shop://cart")!)
        XCUIDevice.shared.orientation = .landscapeLeft
        XCUIDevice.shared.press(.home)
        find(elements(id: "map")).rotate(-1, withVelocity: -1)
        find(elements(id: "month")).adjust(toPickerWheelValue: "April")
        UIPasteboard.general.string = "a"
        UIPasteboard.general.items = []
        XCUIDevice.shared.press(.home)
        app.activate()
    }

    func testClass2() throws {
        try XCTSkipIf(true, "Not yet")
        launch(environment: [:], arguments: [])
        app.navigationBars.buttons.element(boundBy: 0).tap()
    }

    private func add(_ params: [String: String]) {
        find(elements(.button, label: "Add \(lookUp(params, "tea"))")).tap()
    }

    private func launch(environment: [String: String], arguments: [String]) {
        app.launchEnvironment.merge(environment) { _, new in new }
        app.launchArguments += arguments
        app.launch()
    }

    /// xcodebuild hands the test each variable that starts with TEST_RUNNER_, without that prefix.
    private func secret(_ name: String) -> String {
        return lookUp(ProcessInfo.processInfo.environment, name)
    }

    private func lookUp(_ values: [String: String], _ name: String) -> String {
        XCTAssertNotNil(values[name], "\(name) has no value")
        return values[name] ?? ""
    }

    private func holds(within timeout: TimeInterval, _ condition: () -> Bool) -> Bool {
        let deadline = Date(timeIntervalSinceNow: timeout)
        while !condition() {
            if Date() > deadline { return false }
            RunLoop.current.run(until: Date(timeIntervalSinceNow: 0.1))
        }
        return true
    }

    private func eventually(timeout: TimeInterval = 20, line: UInt = #line, _ condition: () -> Bool) {
        XCTAssertTrue(holds(within: timeout, condition), "It did not hold within \(timeout) s", line: line)
    }

    private func elements(_ type: XCUIElement.ElementType = .any, id: String? = nil, label: String? = nil, within: XCUIElementQuery? = nil) -> XCUIElementQuery {
        var query = within ?? app.descendants(matching: .any)
        if type != .any { query = query.matching(type, identifier: nil) }
        if let id = id { query = query.matching(NSPredicate(format: "identifier == %@", id)) }
        if let label = label { query = query.matching(NSPredicate(format: "label == %@", label)) }
        return query
    }

    /// Where a control and a text both match, the control counts.
    private func preferred(_ query: XCUIElementQuery) -> XCUIElementQuery {
        let content: [XCUIElement.ElementType] = [.staticText, .image, .other, .navigationBar]
        let controls = query.matching(NSPredicate(format: "NOT elementType IN %@", argumentArray: [content.map { $0.rawValue }]))
        return controls.count > 0 ? controls : query
    }

    private func pick(_ query: XCUIElementQuery, _ index: Int) -> XCUIElement {
        return query.element(boundBy: index < 0 ? max(query.count + index, 0) : index)
    }

    private func count(_ query: XCUIElementQuery, at index: Int? = nil) -> Int {
        guard let index = index else { return preferred(query).count }
        return pick(preferred(query), index).exists ? 1 : 0
    }

    private func only(_ query: XCUIElementQuery, at index: Int? = nil) -> XCUIElement? {
        return count(query, at: index) == 1 ? pick(preferred(query), index ?? 0) : nil
    }

    private func find(_ query: XCUIElementQuery, at index: Int? = nil, timeout: TimeInterval = 20, line: UInt = #line) -> XCUIElement {
        eventually(timeout: timeout, line: line) { only(query, at: index)?.isEnabled == true }
        return pick(preferred(query), index ?? 0)
    }

    private func valueOf(_ element: XCUIElement?) -> String? {
        guard let element = element else { return nil }
        let value = element.value as? String ?? ""
        return value == element.placeholderValue ? "" : value
    }

    private func labelOf(_ element: XCUIElement?) -> String? {
        return element?.label
    }

    private func textOf(_ element: XCUIElement?) -> String? {
        guard let element = element else { return nil }
        let inner = element.staticTexts.allElementsBoundByIndex.map { $0.label }
        return inner.isEmpty ? element.label : inner.joined(separator: " ")
    }

    private func isOn(_ element: XCUIElement?) -> Bool {
        return element?.isSelected == true || valueOf(element) == "1"
    }

    private func setChecked(_ element: XCUIElement, _ checked: Bool, line: UInt = #line) {
        if isOn(element) != checked { element.tap() }
        eventually(line: line) { isOn(element) == checked }
    }

    /// A tap near the end leaves the caret after the text.
    private func erase(_ field: XCUIElement, count: Int) {
        field.coordinate(withNormalizedOffset: CGVector(dx: 0.95, dy: 0.5)).tap()
        app.typeText(String(repeating: XCUIKeyboardKey.delete.rawValue, count: count))
    }

    private func fill(_ field: XCUIElement, with text: String) {
        erase(field, count: valueOf(field)?.count ?? 0)
        app.typeText(text)
    }

    private func swipe(_ element: XCUIElement, by share: CGVector) {
        let start = element.coordinate(withNormalizedOffset: CGVector(dx: 0.5, dy: 0.5))
        let way = CGVector(dx: share.dx * app.frame.width, dy: share.dy * app.frame.height)
        start.press(forDuration: 0.05, thenDragTo: start.withOffset(way))
    }

    private func scroll(_ area: XCUIElement, to query: XCUIElementQuery, at index: Int? = nil, by share: CGVector, most: Int, line: UInt = #line) {
        for _ in 0..<most where only(query, at: index)?.isHittable != true {
            swipe(area, by: share)
        }
        eventually(line: line) { only(query, at: index)?.isHittable == true }
    }

    /// A screen that does not settle fails nothing.
    private func waitForScreen(changed: Bool, timeout: TimeInterval = 20, line: UInt = #line) {
        func describe(_ node: XCUIElementSnapshot) -> String {
            let own = "\(node.label) \(node.frame) \(String(describing: node.value))"
            return own + node.children.map(describe).joined()
        }
        var last = (try? app.snapshot()).map(describe)
        let held = holds(within: timeout) {
            let previous = last
            last = (try? app.snapshot()).map(describe)
            return (last != previous) == changed
        }
        XCTAssertTrue(held || !changed, "The screen did not change", line: line)
    }
}
