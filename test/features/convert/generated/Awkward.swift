import XCTest

final class Awkward: XCTestCase {
    private let app = XCUIApplication(bundleIdentifier: "org.example.shop")
    private var vars: [String: String] = [:]

    override func setUp() {
        continueAfterFailure = false
    }

    func testItSSoNX_row1() {
        itSSoNX(["cell": "it's \"so\" \\ \\n `x`"])
    }

    private func itSSoNX(_ row: [String: String]) {
        launch(environment: [:], arguments: [])
        // it's "so" \ \n `x`
        fill(find(elements(id: "note")), with: "it's \"so\" \\ \\n `x`")
        eventually { valueOf(only(elements(id: "note"))) == lookUp(row, "cell") }
        enter(["the text": "it's \"so\" \\ \\n `x`"])
        find(elements(label: "it's \"so\" \\ \\n `x`")).tap()
    }

    func testHOMEAPATHXYZ_row1() {
        hOMEAPATHXYZ(["cell": "${HOME} @{a} %{PATH} $x \\(y) #{z}"])
    }

    private func hOMEAPATHXYZ(_ row: [String: String]) {
        launch(environment: [:], arguments: [])
        // $${HOME} @{a} %{PATH} $x \(y) #{z}
        fill(find(elements(id: "note")), with: "${HOME} @{a} %{PATH} $x \\(y) #{z}")
        eventually { valueOf(only(elements(id: "note"))) == lookUp(row, "cell") }
        enter(["the text": "${HOME} @{a} %{PATH} $x \\(y) #{z}"])
        find(elements(label: "${HOME} @{a} %{PATH} $x \\(y) #{z}")).tap()
    }

    func testTwoSpacesATab_row1() {
        twoSpacesATab(["cell": " two  spaces,\ta tab\u{a0} "])
    }

    private func twoSpacesATab(_ row: [String: String]) {
        launch(environment: [:], arguments: [])
        //  two  spaces,
        // a tab  
        fill(find(elements(id: "note")), with: " two  spaces,\ta tab\u{a0} ")
        eventually { valueOf(only(elements(id: "note"))) == lookUp(row, "cell") }
        enter(["the text": " two  spaces,\ta tab\u{a0} "])
        find(elements(label: "two spaces, a tab")).tap()
    }

    func testOneTwoEnd_row1() {
        oneTwoEnd(["cell": "one\ntwo\u{2028}*/ // # end"])
    }

    private func oneTwoEnd(_ row: [String: String]) {
        launch(environment: [:], arguments: [])
        // one
        // two
        // */ // # end
        fill(find(elements(id: "note")), with: "one\ntwo\u{2028}*/ // # end")
        eventually { valueOf(only(elements(id: "note"))) == lookUp(row, "cell") }
        enter(["the text": "one\ntwo\u{2028}*/ // # end"])
        find(elements(label: "one two */ // # end")).tap()
    }

    func test緑茶Чайشاي_row1() {
        緑茶Чайشاي(["cell": "緑茶 чай شاي 🍵"])
    }

    private func 緑茶Чайشاي(_ row: [String: String]) {
        launch(environment: [:], arguments: [])
        // 緑茶 чай شاي 🍵
        fill(find(elements(id: "note")), with: "緑茶 чай شاي 🍵")
        eventually { valueOf(only(elements(id: "note"))) == lookUp(row, "cell") }
        enter(["the text": "緑茶 чай شاي 🍵"])
        find(elements(label: "緑茶 чай شاي 🍵")).tap()
    }

    func testAB_row1() {
        aB(["cell": "# a=b ..."])
    }

    private func aB(_ row: [String: String]) {
        launch(environment: [:], arguments: [])
        // # a=b ...
        fill(find(elements(id: "note")), with: "# a=b ...")
        eventually { valueOf(only(elements(id: "note"))) == lookUp(row, "cell") }
        enter(["the text": "# a=b ..."])
        find(elements(label: "# a=b ...")).tap()
    }

    private func enter(_ params: [String: String]) {
        fill(find(elements(id: "note")), with: "[\(lookUp(params, "the text"))]")
    }

    private func launch(environment: [String: String], arguments: [String]) {
        app.launchEnvironment.merge(environment) { _, new in new }
        app.launchArguments += arguments
        app.launch()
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

    /// A tap near the end leaves the caret after the text.
    private func erase(_ field: XCUIElement, count: Int) {
        field.coordinate(withNormalizedOffset: CGVector(dx: 0.95, dy: 0.5)).tap()
        app.typeText(String(repeating: XCUIKeyboardKey.delete.rawValue, count: count))
    }

    private func fill(_ field: XCUIElement, with text: String) {
        erase(field, count: valueOf(field)?.count ?? 0)
        app.typeText(text)
    }
}
