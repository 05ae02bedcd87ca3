// Shows the widgets that the variable WIDGETS lists, as the conformance suite describes them.
import UIKit

struct Widget: Decodable {
  let role: String
  let id, label, value, shows, hides: String?
  let checked, disabled, secure, hidden, overlay: Bool?
  let children: [Widget]?
}

final class Widgets: UIViewController {
  private let log = UILabel()
  private var byId: [String: UIView] = [:]

  override func viewDidLoad() {
    let json = Data((ProcessInfo.processInfo.environment["WIDGETS"] ?? "[]").utf8)
    let widgets = (try? JSONDecoder().decode([Widget].self, from: json)) ?? []
    let rows = column(widgets.filter { $0.overlay != true }.map(make))
    let list = UIScrollView()
    let screen = column([log, list])
    view.backgroundColor = .systemBackground
    log.text = "Tapped:"
    log.accessibilityIdentifier = "log"
    add(screen, to: view, filling: view.safeAreaLayoutGuide)
    add(rows, to: list, filling: list.contentLayoutGuide)
    rows.widthAnchor.constraint(equalTo: list.widthAnchor).isActive = true
    for widget in widgets where widget.overlay == true {
      add(make(widget), to: view, filling: view.safeAreaLayoutGuide)
    }
  }

  private func column(_ views: [UIView]) -> UIStackView {
    let column = UIStackView(arrangedSubviews: views)
    column.axis = .vertical
    column.spacing = 12
    return column
  }

  private func add(_ child: UIView, to parent: UIView, filling guide: UILayoutGuide) {
    child.translatesAutoresizingMaskIntoConstraints = false
    parent.addSubview(child)
    NSLayoutConstraint.activate([
      child.topAnchor.constraint(equalTo: guide.topAnchor),
      child.bottomAnchor.constraint(equalTo: guide.bottomAnchor),
      child.leadingAnchor.constraint(equalTo: guide.leadingAnchor),
      child.trailingAnchor.constraint(equalTo: guide.trailingAnchor),
    ])
  }

  private func make(_ widget: Widget) -> UIView {
    let made = bareView(of: widget)
    made.accessibilityIdentifier = widget.id
    made.accessibilityLabel = widget.label
    made.isHidden = widget.hidden ?? false
    (made as? UIControl)?.isEnabled = widget.disabled != true
    if let id = widget.id { byId[id] = made }
    return made
  }

  private func bareView(of widget: Widget) -> UIView {
    switch widget.role {
    case "listitem":
      return column((widget.children ?? []).map(make))
    case "textbox":
      let field = UITextField()
      field.text = widget.value
      field.isSecureTextEntry = widget.secure ?? false
      field.autocorrectionType = .no
      field.autocapitalizationType = .none
      return field
    case "checkbox":
      let box = UISwitch()
      box.isOn = widget.checked ?? false
      return box
    case "button":
      return UIButton(type: .system, primaryAction: UIAction(title: widget.label ?? "") { _ in self.tapped(widget) })
    default:
      let text = UILabel()
      text.text = widget.label
      text.accessibilityTraits = [.staticText, .header]
      return text
    }
  }

  private func tapped(_ widget: Widget) {
    log.text = "\(log.text ?? "") \(widget.label ?? "")"
    byId[widget.hides ?? ""]?.isHidden = true
    DispatchQueue.main.asyncAfter(deadline: .now() + 0.1) { self.byId[widget.shows ?? ""]?.isHidden = false }
  }
}

@main
final class App: UIResponder, UIApplicationDelegate {
  var window: UIWindow?

  func applicationDidFinishLaunching(_ application: UIApplication) {
    window = UIWindow(frame: UIScreen.main.bounds)
    window?.rootViewController = Widgets()
    window?.makeKeyAndVisible()
  }
}
