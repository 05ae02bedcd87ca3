<manifest xmlns:android="http://schemas.android.com/apk/res/android" package="org.example.shop">
  <uses-sdk android:minSdkVersion="26" android:targetSdkVersion="34" />
  <application android:label="Widgets" android:theme="@android:style/Theme.Material.Light.NoActionBar">
    <activity android:name=".Widgets" android:exported="true" android:windowSoftInputMode="stateAlwaysHidden">
      <intent-filter>
        <action android:name="android.intent.action.MAIN" />
        <category android:name="android.intent.category.LAUNCHER" />
      </intent-filter>
    </activity>
  </application>
</manifest>
