import dev.reins.kit.ReinsInterceptor;
import java.io.IOException;
import okhttp3.MediaType;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import okhttp3.RequestBody;
import okhttp3.Response;

/** An app that makes a few requests to the server at its first argument, and prints the answers. */
public class KitCalls {
  public static void main(String[] args) throws IOException {
    ReinsInterceptor.connect(System.getenv("BAJUTSU_COLLECTOR"), System.getenv("BAJUTSU_COLLECTOR_TOKEN"));
    OkHttpClient client = new OkHttpClient.Builder().retryOnConnectionFailure(false).addInterceptor(new ReinsInterceptor()).build();
    RequestBody order = RequestBody.create(MediaType.parse("application/json"), "{\"tea\":\"\u714e\u8336 \\\"1\\\"\"}\n");
    try (Response response = client.newCall(new Request.Builder().url(args[0] + "orders?v=2").header("X-Cart", "7").post(order).build()).execute()) {
      System.out.println(response.code() + " " + response.body().string().length());
    }
    try (Response response = client.newCall(new Request.Builder().url(args[0] + "events").build()).execute()) {
      System.out.println(response.body().source().readUtf8Line());
    }
    try {
      client.newCall(new Request.Builder().url(args[0] + "cut").build()).execute();
    } catch (IOException expected) {
      System.out.println("failed");
    }
    RequestBody duplex = new RequestBody() {
      public MediaType contentType() { return null; }
      public boolean isDuplex() { return true; }
      public void writeTo(okio.BufferedSink sink) throws IOException { sink.writeUtf8("ping"); }
    };
    try (Response response = client.newCall(new Request.Builder().url(args[0] + "duplex").post(duplex).build()).execute()) {
      System.out.println(response.code());
    } catch (java.net.ProtocolException expected) {
      System.out.println("refused");
    }
    client.connectionPool().evictAll();
  }
}
