#if DEBUG
  import Network
  import UIKit
  import WebKit

  /// Answers Reins's questions about the app's WebViews, on loopback.
  final class WebViewBridge {
    static let shared = WebViewBridge()

    private static let tap = """
      const node = document.elementFromPoint(point[0], point[1]);
      if (!node) return 'not-found';
      node.focus?.();
      node.dispatchEvent(new MouseEvent('click', { bubbles: true, cancelable: true, clientX: point[0], clientY: point[1] }));
      return 'ok';
      """
    private static let type = """
      const field = document.activeElement;
      if (text === '\\n' && field.form && field.localName === 'input') return field.form.requestSubmit() ?? 'ok';
      return document.execCommand('insertText', false, text) ? 'ok' : 'no-focus';
      """
    private static let fill = """
      document.execCommand('selectAll');
      if (replacement === '') document.execCommand('delete');
      return replacement === '' || document.execCommand('insertText', false, replacement) ? 'ok' : 'no-focus';
      """

    private var listener: NWListener?

    func listen(on port: UInt16) {
      guard listener == nil, let port = NWEndpoint.Port(rawValue: port) else { return }
      let parameters = NWParameters.tcp
      parameters.requiredLocalEndpoint = .hostPort(host: "127.0.0.1", port: port)
      listener = try? NWListener(using: parameters)
      listener?.newConnectionHandler = { connection in
        connection.start(queue: .main)
        self.receive(on: connection, after: Data())
      }
      listener?.start(queue: .main)
    }

    private func receive(on connection: NWConnection, after earlier: Data) {
      connection.receive(minimumIncompleteLength: 1, maximumLength: 65_536) { chunk, _, _, _ in
        guard let chunk = chunk else { return connection.cancel() }
        let bytes = earlier + chunk
        guard let gap = bytes.range(of: Data("\r\n\r\n".utf8)) else { return self.receive(on: connection, after: bytes) }
        let head = String(decoding: bytes[..<gap.lowerBound], as: UTF8.self)
        let body = bytes[gap.upperBound...]
        let arguments = (try? JSONSerialization.jsonObject(with: body)) as? [String: Any]
        // A body is whole once it parses.
        if head.hasPrefix("POST") && arguments == nil { return self.receive(on: connection, after: bytes) }
        let target = URLComponents(string: head.components(separatedBy: " ").dropFirst().first ?? "")
        self.handle(target, arguments: arguments ?? [:]) { reply in self.send(reply, on: connection) }
      }
    }

    private func handle(_ target: URLComponents?, arguments: [String: Any], reply: @escaping ([String: Any]) -> Void) {
      let id = arguments["id"] as? String ?? target?.queryItems?.first { $0.name == "id" }?.value
      let windows = UIApplication.shared.connectedScenes.flatMap { ($0 as? UIWindowScene)?.windows ?? [] }
      guard let view = windows.lazy.compactMap({ self.webView(id, in: $0) }).first else {
        return reply(["status": "not-found", "elements": [Any]()])
      }
      // Reins counts from the view's corner, and the page from below the bars that lie over it.
      let inset = view.scrollView.adjustedContentInset
      let zoom = Double(view.scrollView.zoomScale)
      let left = Double(inset.left)
      let top = Double(inset.top)
      if target?.path == "/webview/dom" {
        let file = Bundle.module.url(forResource: "read-page", withExtension: "js")
        let script = file.flatMap { try? String(contentsOf: $0, encoding: .utf8) } ?? "[]"
        view.evaluateJavaScript(script) { result, _ in
          let elements = (result as? [[String: Any]] ?? []).map { record -> [String: Any] in
            guard let frame = record["frame"] as? [Double], frame.count == 4 else { return record }
            let placed = [frame[0] * zoom + left, frame[1] * zoom + top, frame[2] * zoom, frame[3] * zoom]
            return record.merging(["frame": placed]) { _, new in new }
          }
          reply(["elements": elements])
        }
        return
      }
      var values = arguments
      if let point = arguments["point"] as? [Double], point.count == 2 {
        values["point"] = [(point[0] - left) / zoom, (point[1] - top) / zoom]
      }
      let script = ["/webview/tap": Self.tap, "/webview/fill": Self.fill][target?.path ?? ""] ?? Self.type
      view.callAsyncJavaScript(script, arguments: values, in: nil, in: .defaultClient) { result in
        reply(["status": (try? result.get()) as? String ?? "error"])
      }
    }

    /// The id may be on the view itself, or on one around it.
    private func webView(_ id: String?, in view: UIView, isInside: Bool = false) -> WKWebView? {
      let isNamed = isInside || (id != nil && view.accessibilityIdentifier == id)
      if isNamed, let found = view as? WKWebView { return found }
      // A lazy `compactMap` would search each match twice, and so double the time with every level.
      for subview in view.subviews {
        if let found = webView(id, in: subview, isInside: isNamed) { return found }
      }
      return nil
    }

    private func send(_ reply: [String: Any], on connection: NWConnection) {
      let body = (try? JSONSerialization.data(withJSONObject: reply)) ?? Data("{}".utf8)
      let head = "HTTP/1.1 200 OK\r\nContent-Type: application/json\r\nConnection: close\r\nContent-Length: \(body.count)\r\n\r\n"
      connection.send(content: Data(head.utf8) + body, completion: .contentProcessed { _ in connection.cancel() })
    }
  }
#endif
