import android.content.Intent
import android.os.SystemClock
import androidx.test.ext.junit.runners.AndroidJUnit4
import androidx.test.platform.app.InstrumentationRegistry
import androidx.test.uiautomator.By
import androidx.test.uiautomator.BySelector
import androidx.test.uiautomator.StaleObjectException
import androidx.test.uiautomator.UiDevice
import androidx.test.uiautomator.UiObject2
import androidx.test.uiautomator.Until
import java.util.regex.Pattern
import org.junit.Assert.assertTrue
import org.junit.Test
import org.junit.runner.RunWith

@RunWith(AndroidJUnit4::class)
class Awkward {
    private val appId = "org.example.shop"
    private val instrumentation = InstrumentationRegistry.getInstrumentation()
    private val device = UiDevice.getInstance(instrumentation)
    private val vars: MutableMap<String, String> = mutableMapOf()

    @Test
    fun itSSoNX_row1() {
        itSSoNX(mapOf("cell" to "it's \"so\" \\ \\n `x`"))
    }

    private fun itSSoNX(row: Map<String, String>) {
        launch(mapOf())
        // it's "so" \ \n `x`
        find(By.res(id("note"))).text = "it's \"so\" \\ \\n `x`"
        eventually { valueOf(matches(By.res(id("note"))).singleOrNull()) == lookUp(row, "cell") }
        enter(mapOf("the text" to "it's \"so\" \\ \\n `x`"))
        find(By.text("it's \"so\" \\ \\n `x`"), By.desc("it's \"so\" \\ \\n `x`")).click()
    }

    @Test
    fun hOMEAPATHXYZ_row1() {
        hOMEAPATHXYZ(mapOf("cell" to "\${HOME} @{a} %{PATH} \$x \\(y) #{z}"))
    }

    private fun hOMEAPATHXYZ(row: Map<String, String>) {
        launch(mapOf())
        // $${HOME} @{a} %{PATH} $x \(y) #{z}
        find(By.res(id("note"))).text = "\${HOME} @{a} %{PATH} \$x \\(y) #{z}"
        eventually { valueOf(matches(By.res(id("note"))).singleOrNull()) == lookUp(row, "cell") }
        enter(mapOf("the text" to "\${HOME} @{a} %{PATH} \$x \\(y) #{z}"))
        find(By.text("\${HOME} @{a} %{PATH} \$x \\(y) #{z}"), By.desc("\${HOME} @{a} %{PATH} \$x \\(y) #{z}")).click()
    }

    @Test
    fun twoSpacesATab_row1() {
        twoSpacesATab(mapOf("cell" to " two  spaces,\ta tab\u00a0 "))
    }

    private fun twoSpacesATab(row: Map<String, String>) {
        launch(mapOf())
        //  two  spaces,
        // a tab  
        find(By.res(id("note"))).text = " two  spaces,\ta tab\u00a0 "
        eventually { valueOf(matches(By.res(id("note"))).singleOrNull()) == lookUp(row, "cell") }
        enter(mapOf("the text" to " two  spaces,\ta tab\u00a0 "))
        find(By.text("two spaces, a tab"), By.desc("two spaces, a tab")).click()
    }

    @Test
    fun oneTwoEnd_row1() {
        oneTwoEnd(mapOf("cell" to "one\ntwo\u2028*/ // # end"))
    }

    private fun oneTwoEnd(row: Map<String, String>) {
        launch(mapOf())
        // one
        // two
        // */ // # end
        find(By.res(id("note"))).text = "one\ntwo\u2028*/ // # end"
        eventually { valueOf(matches(By.res(id("note"))).singleOrNull()) == lookUp(row, "cell") }
        enter(mapOf("the text" to "one\ntwo\u2028*/ // # end"))
        find(By.text("one two */ // # end"), By.desc("one two */ // # end")).click()
    }

    @Test
    fun 緑茶Чайشاي_row1() {
        緑茶Чайشاي(mapOf("cell" to "緑茶 чай شاي 🍵"))
    }

    private fun 緑茶Чайشاي(row: Map<String, String>) {
        launch(mapOf())
        // 緑茶 чай شاي 🍵
        find(By.res(id("note"))).text = "緑茶 чай شاي 🍵"
        eventually { valueOf(matches(By.res(id("note"))).singleOrNull()) == lookUp(row, "cell") }
        enter(mapOf("the text" to "緑茶 чай شاي 🍵"))
        find(By.text("緑茶 чай شاي 🍵"), By.desc("緑茶 чай شاي 🍵")).click()
    }

    @Test
    fun aB_row1() {
        aB(mapOf("cell" to "# a=b ..."))
    }

    private fun aB(row: Map<String, String>) {
        launch(mapOf())
        // # a=b ...
        find(By.res(id("note"))).text = "# a=b ..."
        eventually { valueOf(matches(By.res(id("note"))).singleOrNull()) == lookUp(row, "cell") }
        enter(mapOf("the text" to "# a=b ..."))
        find(By.text("# a=b ..."), By.desc("# a=b ...")).click()
    }

    private fun enter(params: Map<String, String>) {
        find(By.res(id("note"))).text = "[${lookUp(params, "the text")}]"
    }

    private val extras = mutableMapOf<String, String>()
    private fun launch(more: Map<String, String>) {
        val context = instrumentation.targetContext
        val intent = checkNotNull(context.packageManager.getLaunchIntentForPackage(appId)) { "$appId is not installed" }
        extras.putAll(more)
        for ((name, value) in extras) intent.putExtra(name, value)
        context.startActivity(intent.addFlags(Intent.FLAG_ACTIVITY_NEW_TASK or Intent.FLAG_ACTIVITY_CLEAR_TASK))
        assertTrue("$appId did not start", device.wait(Until.hasObject(By.pkg(appId).depth(0)), 30_000))
    }

    private fun lookUp(values: Map<String, String>, name: String): String =
        checkNotNull(values[name]) { "$name has no value" }

    // A view's id follows its package, and a Compose tag stands alone.
    private fun id(vararg names: String): Pattern =
        Pattern.compile(names.joinToString("|", "(.*/)?(", ")") { Pattern.quote(it) })

    private fun eventually(timeout: Long = 20000, condition: () -> Boolean) {
        val deadline = SystemClock.uptimeMillis() + timeout
        while (true) {
            try {
                if (condition()) return
            } catch (redrawn: StaleObjectException) {
                // The next read finds the new view.
            }
            assertTrue("It did not hold within $timeout ms", SystemClock.uptimeMillis() < deadline)
            SystemClock.sleep(100)
        }
    }

    // Where a control and a text both match, the control counts.
    private fun matches(vararg any: BySelector, index: Int? = null): List<UiObject2> {
        val all = any.flatMap { device.findObjects(it) }.distinct()
        val found = all.filter { it.isClickable || it.parent?.isClickable == true }.ifEmpty { all }
        return if (index == null) found else listOfNotNull(found.getOrNull(if (index < 0) found.size + index else index))
    }

    private fun find(vararg any: BySelector, index: Int? = null, timeout: Long = 20000): UiObject2 {
        eventually(timeout) { matches(*any, index = index).singleOrNull()?.isEnabled == true }
        return matches(*any, index = index).single()
    }

    // An empty field gives its hint as its text.
    private fun valueOf(element: UiObject2?): String? =
        element?.let { if (it.text == it.hint) "" else it.text ?: it.contentDescription.orEmpty() }
}
