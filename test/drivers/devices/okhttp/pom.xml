<!-- The current OkHttp, which the test set-up fetches with its dependencies. -->
<project>
  <modelVersion>4.0.0</modelVersion>
  <groupId>dev.reins</groupId>
  <artifactId>kit-test</artifactId>
  <version>1</version>
  <packaging>pom</packaging>
  <dependencies>
    <dependency>
      <groupId>com.squareup.okhttp3</groupId>
      <artifactId>okhttp-jvm</artifactId>
      <version>${okhttp}</version>
    </dependency>
  </dependencies>
</project>
