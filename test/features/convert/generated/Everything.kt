import android.content.Intent
import android.net.Uri
import android.os.SystemClock
import android.view.KeyEvent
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
import org.junit.Assert.fail
import org.junit.Ignore
import org.junit.Test
import org.junit.runner.RunWith

@RunWith(AndroidJUnit4::class)
class Everything {
    private val appId = "org.example.shop"
    private val instrumentation = InstrumentationRegistry.getInstrumentation()
    private val device = UiDevice.getInstance(instrumentation)
    private val vars: MutableMap<String, String> = mutableMapOf()

    @Test
    fun doEverything_row1() {
        doEverything(mapOf("tea" to "Sencha", "count" to "1"))
    }

    @Test
    fun doEverything_row2() {
        doEverything(mapOf("tea" to "Assam", "count" to "2"))
    }

    private fun doEverything(row: Map<String, String>) {
        launch(mapOf("MODE" to "test"))
        var passed = false
        try {
            find(By.text("Pay").hasAncestor(By.res(id("cart"))), By.desc("Pay").hasAncestor(By.res(id("cart"))), timeout = 9000).click()
            find(By.res(Pattern.compile("(.*/)?(row\\..*)")), index = -1).visibleCenter.let { centre -> repeat(2) { device.click(centre.x, centre.y) } }
            find(By.text(Pattern.compile("(?s:.*)(?i:^sen)(?s:.*)")), By.desc(Pattern.compile("(?s:.*)(?i:^sen)(?s:.*)"))).click(800)
            setChecked(find(By.clazz(Pattern.compile(".*(Switch(Compat)?|ToggleButton)")).textContains("Gift"), By.clazz(Pattern.compile(".*(Switch(Compat)?|ToggleButton)")).descContains("Gift"), By.clazz(Pattern.compile(".*(Switch(Compat)?|ToggleButton)")).hasDescendant(By.textContains("Gift"))), true)
            find(By.clazz(Pattern.compile(".*(EditText|AutoComplete(TextView)?)")).text("Password"), By.clazz(Pattern.compile(".*(EditText|AutoComplete(TextView)?)")).desc("Password")).text = secret("PASSWORD")
            find(By.res(id("a", "b"))).click()
            append(lookUp(row, "tea"))
            device.pressKeyCode(KeyEvent.KEYCODE_ENTER)
            vars["total"] = textOf(find(By.res(id("total")))).orEmpty()
            device.pressKeyCode(KeyEvent.KEYCODE_TAB)
            find(By.res(id("a"))).clear()
            find(By.res(id("a"))).let { it.text = valueOf(it)?.dropLast(2) }
            scrollUntil(find(By.res(id("list"))), 0.0, -0.4, 15) { matches(By.text("End"), By.desc("End")).isNotEmpty() }
            find(By.res(id("a"))).drag(find(By.res(id("b"))).visibleCenter)
            swipe(find(By.res(id("list"))), 0.0, -0.125)
            swipe(null, -1.0, 0.0)
            device.swipe(1, 2, 3, 4, 40)
            swipe(find(By.res(id("list"))), 0.125, 0.0)
            device.pressBack()
            launch(mapOf())
            eventually { matches(By.res(id("a"))).isNotEmpty() }
            eventually(3000) { matches(By.res(id("a"))).isEmpty() }
            device.waitForIdle(20000)
            SystemClock.sleep(1000)
            if (matches(By.text("Accept"), By.desc("Accept")).isNotEmpty()) {
                add(mapOf("tea" to lookUp(vars, "total")))
            } else {
                device.pressBack()
            }
            fail("This step needs a person: Sign it")
            eventually { matches(By.res(Pattern.compile("(.*/)?(row\\..*)"))).size >= lookUp(row, "count").toInt() }
            eventually { valueOf(matches(By.res(id("a"))).singleOrNull())?.contains(Regex("^\\d")) == true }
            eventually { labelOf(matches(By.res(id("a"))).singleOrNull())?.contains("x") == true }
            eventually { textOf(matches(By.res(id("a"))).singleOrNull()) == lookUp(vars, "total") }
            eventually { matches(By.res(id("a"))).singleOrNull()?.isEnabled == true }
            eventually { matches(By.res(id("a"))).singleOrNull()?.isEnabled == false }
            eventually { matches(By.res(id("a"))).singleOrNull()?.let { it.isChecked || it.isSelected } == true }
            eventually { matches(By.res(id("a"))).singleOrNull()?.isFocused == true }
            eventually { matches(By.res(id("a"))).singleOrNull() != null }
            device.click((device.displayWidth * 0.5).toInt(), (device.displayHeight * 1.0).toInt())
            find(By.res(id("map"))).pinchOpen(0.50f)
            assertTrue("The screen did not change", device.waitForWindowUpdate(null, 20000))
            openUrl("shop://cart")
            device.setOrientationLandscape()
            device.pressKeyCode(KeyEvent.KEYCODE_HOME)
            find(By.res(id("a"))).click()
            device.pressKeyCode(KeyEvent.KEYCODE_A, KeyEvent.META_CTRL_ON)
            device.pressKeyCode(KeyEvent.KEYCODE_C, KeyEvent.META_CTRL_ON)
            find(By.res(id("b"))).click()
            device.pressKeyCode(KeyEvent.KEYCODE_V, KeyEvent.META_CTRL_ON)
            passed = true
        } finally {
            if (!passed) {
                device.pressBack()
            }
            device.pressKeyCode(KeyEvent.KEYCODE_ENTER)
        }
    }

    @Test
    @Ignore("Not yet")
    fun class2() {
        launch(mapOf())
        device.pressBack()
    }

    private fun add(params: Map<String, String>) {
        find(By.text("Add ${lookUp(params, "tea")}"), By.desc("Add ${lookUp(params, "tea")}")).click()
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

    private fun openUrl(url: String) {
        val intent = Intent(Intent.ACTION_VIEW, Uri.parse(url))
        instrumentation.targetContext.startActivity(intent.addFlags(Intent.FLAG_ACTIVITY_NEW_TASK))
    }

    // Given as -Pandroid.testInstrumentationRunnerArguments.NAME=value, as the environment does not reach a device.
    private fun secret(name: String): String =
        checkNotNull(InstrumentationRegistry.getArguments().getString(name)) { "$name has no value" }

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

    private fun textOf(element: UiObject2?): String? =
        element?.let { (listOf(it.text) + it.children.map { child -> textOf(child) }).filterNot { part -> part.isNullOrEmpty() }.joinToString(" ") }

    private fun labelOf(element: UiObject2?): String? =
        element?.text ?: element?.contentDescription ?: textOf(element)

    private fun append(text: String) {
        val field = find(By.focused(true))
        field.text = valueOf(field) + text
    }

    private fun setChecked(box: UiObject2, checked: Boolean) {
        if (box.isChecked != checked) box.click()
        eventually { box.isChecked == checked }
    }

    private fun swipe(on: UiObject2?, across: Double, down: Double) {
        val x = on?.visibleCenter?.x ?: (device.displayWidth / 2)
        val y = on?.visibleCenter?.y ?: (device.displayHeight / 2)
        val endX = (x + across * device.displayWidth).toInt().coerceIn(4, device.displayWidth - 4)
        val endY = (y + down * device.displayHeight).toInt().coerceIn(4, device.displayHeight - 4)
        device.swipe(x, y, endX, endY, 40)
    }

    private fun scrollUntil(area: UiObject2?, across: Double, down: Double, most: Int, isThere: () -> Boolean) {
        repeat(most) {
            if (isThere()) return
            swipe(area, across, down)
        }
        eventually(condition = isThere)
    }
}
