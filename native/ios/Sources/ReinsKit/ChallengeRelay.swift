#if DEBUG
  import Foundation

  /// Takes the app's answer to a challenge back to the request that the kit makes for it.
  final class ChallengeRelay: NSObject, URLAuthenticationChallengeSender {
    private let reply: (URLSession.AuthChallengeDisposition, URLCredential?) -> Void

    init(reply: @escaping (URLSession.AuthChallengeDisposition, URLCredential?) -> Void) {
      self.reply = reply
    }

    func use(_ credential: URLCredential, for challenge: URLAuthenticationChallenge) {
      reply(.useCredential, credential)
    }

    func continueWithoutCredential(for challenge: URLAuthenticationChallenge) {
      reply(.useCredential, nil)
    }

    func cancel(_ challenge: URLAuthenticationChallenge) {
      reply(.cancelAuthenticationChallenge, nil)
    }

    func performDefaultHandling(for challenge: URLAuthenticationChallenge) {
      reply(.performDefaultHandling, nil)
    }

    func rejectProtectionSpaceAndContinue(with challenge: URLAuthenticationChallenge) {
      reply(.rejectProtectionSpace, nil)
    }
  }
#endif
