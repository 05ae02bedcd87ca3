#if DEBUG
  import Foundation
  import ObjectiveC

  /// Carries out each request of the app, or answers it from a mock, and reports it to Reins.
  final class ReportingProtocol: URLProtocol, URLSessionDataDelegate {
    private static let bodyLimit = 4_000_000
    private static let mark = "dev.reins.seen"
    private static var settings: (collector: URL, token: String, mocks: [Mock])?
    private static let reporter = URLSession(configuration: .ephemeral)

    private var session: URLSession?
    private var mockedAnswer: Timer?
    private var requestBody: String?
    private var response: HTTPURLResponse?
    private var received = Data()
    private var hasEnded = false
    private let id = UUID().uuidString
    private let began = Date()

    static func install(collector: URL, token: String, mocks: [Mock]) {
      guard settings == nil else { return }
      settings = (collector, token, mocks)
      // So that no request at all can be told from no kit.
      post([Any](), isEnd: false)
      URLProtocol.registerClass(ReportingProtocol.self)
      // Registering reaches only the shared session. Others take their protocols from these two.
      let pairs = [
        (#selector(getter: URLSessionConfiguration.default), #selector(URLSessionConfiguration.reinsDefault)),
        (#selector(getter: URLSessionConfiguration.ephemeral), #selector(URLSessionConfiguration.reinsEphemeral)),
      ]
      for (theirs, ours) in pairs {
        if let original = class_getClassMethod(URLSessionConfiguration.self, theirs),
          let replacement = class_getClassMethod(URLSessionConfiguration.self, ours)
        {
          method_exchangeImplementations(original, replacement)
        }
      }
    }

    override class func canInit(with request: URLRequest) -> Bool {
      let isWeb = ["http", "https"].contains(request.url?.scheme ?? "")
      let isSocket = request.value(forHTTPHeaderField: "Upgrade") != nil
      return isWeb && !isSocket && property(forKey: mark, in: request) == nil
    }

    override class func canonicalRequest(for request: URLRequest) -> URLRequest {
      request
    }

    override func startLoading() {
      let body = request.httpBody ?? request.httpBodyStream.map(Self.drain)
      requestBody = body.map { String(decoding: $0.prefix(Self.bodyLimit), as: UTF8.self) }
      report(isMocked: false, isEnd: false)
      if let mock = Self.settings?.mocks.first(where: { $0.fits(request, body: requestBody) }) {
        let delay = (mock.respond?.delayMs ?? 0) / 1000
        mockedAnswer = Timer.scheduledTimer(withTimeInterval: delay, repeats: false) { _ in
          self.answer(with: mock.respond)
        }
        return
      }
      var own = Self.marked(request)
      own.httpBody = body
      session = URLSession(configuration: .default, delegate: self, delegateQueue: nil)
      session?.dataTask(with: own).resume()
    }

    override func stopLoading() {
      // A real request reports its own cancellation.
      if mockedAnswer != nil { report(isMocked: true) }
      mockedAnswer?.invalidate()
      session?.invalidateAndCancel()
    }

    func urlSession(
      _ session: URLSession, dataTask: URLSessionDataTask, didReceive response: URLResponse,
      completionHandler: @escaping (URLSession.ResponseDisposition) -> Void
    ) {
      self.response = response as? HTTPURLResponse
      client?.urlProtocol(self, didReceive: response, cacheStoragePolicy: .notAllowed)
      completionHandler(.allow)
    }

    func urlSession(_ session: URLSession, dataTask: URLSessionDataTask, didReceive data: Data) {
      if received.count < Self.bodyLimit { received.append(data) }
      client?.urlProtocol(self, didLoad: data)
    }

    func urlSession(_ session: URLSession, task: URLSessionTask, didCompleteWithError error: Error?) {
      report(isMocked: false)
      if let error = error {
        client?.urlProtocol(self, didFailWithError: error)
      } else {
        client?.urlProtocolDidFinishLoading(self)
      }
    }

    /// The app's own delegate decides on pinned, self-signed and client certificates, and on passwords.
    func urlSession(
      _ session: URLSession, task: URLSessionTask, didReceive challenge: URLAuthenticationChallenge,
      completionHandler: @escaping (URLSession.AuthChallengeDisposition, URLCredential?) -> Void
    ) {
      let sender = ChallengeRelay(reply: completionHandler)
      client?.urlProtocol(self, didReceive: URLAuthenticationChallenge(authenticationChallenge: challenge, sender: sender))
    }

    private func answer(with answer: Mock.Answer?) {
      guard let url = request.url,
        let made = HTTPURLResponse(
          url: url, statusCode: answer?.status ?? 200, httpVersion: "HTTP/1.1", headerFields: answer?.headers)
      else { return }
      response = made
      received = Data((answer?.body ?? "").utf8)
      report(isMocked: true)
      client?.urlProtocol(self, didReceive: made, cacheStoragePolicy: .notAllowed)
      client?.urlProtocol(self, didLoad: received)
      client?.urlProtocolDidFinishLoading(self)
    }

    private func report(isMocked: Bool, isEnd: Bool = true) {
      guard !hasEnded else { return }
      hasEnded = isEnd
      var exchange: [String: Any] = [
        "id": id,
        "method": request.httpMethod ?? "GET",
        "url": request.url?.absoluteString ?? "",
        "requestHeaders": request.allHTTPHeaderFields ?? [:],
        "durationMs": Date().timeIntervalSince(began) * 1000,
        "mocked": isMocked,
      ]
      exchange["requestBody"] = requestBody
      exchange["status"] = response?.statusCode
      exchange["responseHeaders"] = response?.allHeaderFields as? [String: String]
      exchange["responseBody"] = String(data: received, encoding: .utf8)
      Self.post(exchange, isEnd: isEnd)
    }

    private static func post(_ json: Any, isEnd: Bool) {
      guard let settings = settings else { return }
      let address = isEnd ? settings.collector : settings.collector.appendingPathComponent("sent")
      var post = marked(URLRequest(url: address))
      post.httpMethod = "POST"
      post.setValue("Bearer \(settings.token)", forHTTPHeaderField: "Authorization")
      post.httpBody = try? JSONSerialization.data(withJSONObject: json)
      reporter.dataTask(with: post).resume()
    }

    /// A copy that this protocol lets pass.
    private static func marked(_ request: URLRequest) -> URLRequest {
      guard let copy = (request as NSURLRequest).mutableCopy() as? NSMutableURLRequest else { return request }
      setProperty(true, forKey: mark, in: copy)
      return copy as URLRequest
    }

    private static func drain(_ stream: InputStream) -> Data {
      var data = Data()
      var chunk = [UInt8](repeating: 0, count: 16_384)
      stream.open()
      defer { stream.close() }
      while true {
        let count = stream.read(&chunk, maxLength: chunk.count)
        if count <= 0 { return data }
        data.append(chunk, count: count)
      }
    }
  }

  extension URLSessionConfiguration {
    // Once they are exchanged, each of these names stands for the system's own method.
    @objc fileprivate dynamic class func reinsDefault() -> URLSessionConfiguration {
      reinsDefault().reporting()
    }

    @objc fileprivate dynamic class func reinsEphemeral() -> URLSessionConfiguration {
      reinsEphemeral().reporting()
    }

    private func reporting() -> URLSessionConfiguration {
      protocolClasses = [ReportingProtocol.self] + (protocolClasses ?? [])
      return self
    }
  }
#endif
