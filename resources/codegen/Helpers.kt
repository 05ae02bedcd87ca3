// A generated class gets those blocks of this file that it names. A blank line ends a block.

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

private fun eventually(timeout: Long = 5000, condition: () -> Boolean) {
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

private fun find(vararg any: BySelector, index: Int? = null, timeout: Long = 5000): UiObject2 {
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
