package dev.reins.kit;

import java.io.IOException;
import java.io.OutputStream;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import okhttp3.Headers;
import okhttp3.HttpUrl;
import okhttp3.Interceptor;
import okhttp3.MediaType;
import okhttp3.Request;
import okhttp3.RequestBody;
import okhttp3.Response;
import okio.Buffer;
import okio.BufferedSink;
import okio.ForwardingSink;
import okio.Okio;

/** Reports a debug build's requests to Reins. It does nothing unless Reins has launched the app. */
public final class ReinsInterceptor implements Interceptor {
  private static final long BODY_LIMIT = 4_000_000;
  private static final int TIMEOUT_MS = 5000;
  /** One thread, so that reports arrive in the order of the answers. */
  private static final Executor SENDER =
      new ThreadPoolExecutor(0, 1, 1, TimeUnit.SECONDS, new LinkedBlockingQueue<Runnable>());

  private static volatile HttpUrl collector;
  private static volatile String token;

  /** Takes the launch intent's extras {@code BAJUTSU_COLLECTOR} and {@code BAJUTSU_COLLECTOR_TOKEN}. */
  public static void connect(String address, String bearerToken) {
    HttpUrl url = address == null ? null : HttpUrl.parse(address);
    // Any app can send an intent, so the traffic must never leave the device by this way.
    if (url == null || !url.host().equals("127.0.0.1") || bearerToken == null) return;
    token = bearerToken;
    collector = url;
    // So that no request at all can be told from no kit.
    report("/sent", "[]");
  }

  @Override
  public Response intercept(Chain chain) throws IOException {
    Request request = chain.request();
    if (collector == null) return chain.proceed(request);

    // A duplex body, as in gRPC, goes on being written while the answer is read.
    CopiedBody sent = request.body() == null || says(request.body(), "isDuplex") ? null : new CopiedBody(request.body());
    Map<String, Object> exchange = new LinkedHashMap<>();
    exchange.put("id", UUID.randomUUID().toString());
    exchange.put("method", request.method());
    exchange.put("url", request.url().toString());
    exchange.put("path", request.url().encodedPath());
    exchange.put("requestHeaders", mapOf(request.headers()));
    report("/sent", jsonOf(exchange));
    long start = System.nanoTime();
    try {
      Response response =
          chain.proceed(sent == null ? request : request.newBuilder().method(request.method(), sent).build());
      exchange.put("status", response.code());
      exchange.put("responseHeaders", mapOf(response.headers()));
      if (response.body() != null && isText(response.body().contentType())) {
        exchange.put("responseBody", response.peekBody(BODY_LIMIT).string());
      }
      return response;
    } finally {
      if (sent != null) exchange.put("requestBody", sent.copy.readUtf8());
      exchange.put("durationMs", (System.nanoTime() - start) / 1_000_000);
      report("/", jsonOf(exchange));
    }
  }

  /** Calls a method that OkHttp has had only since 3.14. */
  private static boolean says(RequestBody body, String method) {
    try {
      return (Boolean) RequestBody.class.getMethod(method).invoke(body);
    } catch (ReflectiveOperationException olderOkHttp) {
      return false;
    }
  }

  /** A stream of events has no end to wait for. */
  private static boolean isText(MediaType type) {
    if (type == null || type.subtype().matches("event-stream|x-ndjson")) return false;
    return type.type().equals("text") || type.subtype().matches(".*(json|xml|urlencoded)");
  }

  private static Map<String, Object> mapOf(Headers headers) {
    Map<String, Object> map = new LinkedHashMap<>();
    for (int at = 0; at < headers.size(); at++) {
      String name = headers.name(at).toLowerCase(Locale.ROOT);
      map.put(name, map.containsKey(name) ? map.get(name) + ", " + headers.value(at) : headers.value(at));
    }
    return map;
  }

  private static String jsonOf(Object value) {
    StringBuilder json = new StringBuilder();
    if (value instanceof Number) return value.toString();
    if (value instanceof Map) {
      for (Map.Entry<?, ?> entry : ((Map<?, ?>) value).entrySet()) {
        json.append(json.length() == 0 ? "" : ",").append(jsonOf(entry.getKey())).append(':').append(jsonOf(entry.getValue()));
      }
      return "{" + json + "}";
    }
    for (char one : value.toString().toCharArray()) {
      if (one < ' ' || one == '"' || one == '\\') json.append(String.format("\\u%04x", (int) one));
      else json.append(one);
    }
    return "\"" + json + "\"";
  }

  /** Over a bare socket, which an app's ban on clear text leaves alone. */
  private static void report(final String path, final String json) {
    SENDER.execute(new Runnable() {
      @Override
      public void run() {
        byte[] body = json.getBytes(StandardCharsets.UTF_8);
        String head = "POST " + path + " HTTP/1.1\r\nHost: 127.0.0.1\r\nConnection: close\r\nContent-Type: application/json\r\n"
            + "Authorization: Bearer " + token + "\r\nContent-Length: " + body.length + "\r\n\r\n";
        try (Socket socket = new Socket(collector.host(), collector.port())) {
          socket.setSoTimeout(TIMEOUT_MS);
          OutputStream out = socket.getOutputStream();
          out.write(head.getBytes(StandardCharsets.UTF_8));
          out.write(body);
          socket.getInputStream().read();
        } catch (IOException testHasEnded) {
          // The app goes on as it would without Reins.
        }
      }
    });
  }

  /** Copies a body as it is sent, since some can be written only once. */
  private static final class CopiedBody extends RequestBody {
    final Buffer copy = new Buffer();
    private final RequestBody body;

    CopiedBody(RequestBody body) {
      this.body = body;
    }

    @Override
    public MediaType contentType() {
      return body.contentType();
    }

    @Override
    public long contentLength() throws IOException {
      return body.contentLength();
    }

    /** Overrides the method that OkHttp has had since 3.14, which asks before it sends a body again. */
    public boolean isOneShot() {
      return says(body, "isOneShot");
    }

    @Override
    public void writeTo(BufferedSink sink) throws IOException {
      copy.clear();
      BufferedSink copying = Okio.buffer(new ForwardingSink(sink) {
        @Override
        public void write(Buffer source, long count) throws IOException {
          source.copyTo(copy, 0, Math.max(Math.min(count, BODY_LIMIT - copy.size()), 0));
          super.write(source, count);
        }
      });
      body.writeTo(copying);
      if (copying.isOpen()) copying.emit();
    }
  }
}
