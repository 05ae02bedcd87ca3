package org.example.shop;

import android.app.Activity;
import android.os.Bundle;
import android.text.InputType;
import android.view.View;
import android.view.ViewGroup;
import android.view.accessibility.AccessibilityNodeInfo;
import android.widget.*;
import org.json.JSONArray;
import org.json.JSONException;
import org.json.JSONObject;

/** Shows the widgets that the extra WIDGETS lists, as the conformance suite describes them. */
public class Widgets extends Activity {
  private FrameLayout root;
  private TextView log;

  @Override
  protected void onCreate(Bundle saved) {
    super.onCreate(saved);
    root = new FrameLayout(this);
    LinearLayout screen = column();
    LinearLayout rows = column();
    ScrollView list = new ScrollView(this);
    log = new TextView(this);
    log.setText("Tapped:");
    screen.addView(named(log, "log"));
    screen.addView(list);
    list.addView(rows);
    root.addView(screen);
    try {
      addAll(new JSONArray(getIntent().getStringExtra("WIDGETS")), rows);
    } catch (JSONException error) {
      throw new IllegalArgumentException(error);
    }
    setContentView(root);
  }

  private LinearLayout column() {
    LinearLayout column = new LinearLayout(this);
    column.setOrientation(LinearLayout.VERTICAL);
    // It takes the first focus, which a field would otherwise have.
    column.setFocusableInTouchMode(true);
    return column;
  }

  private void addAll(JSONArray widgets, ViewGroup parent) throws JSONException {
    for (int at = 0; at < widgets.length(); at++) {
      JSONObject widget = widgets.getJSONObject(at);
      View view = named(viewOf(widget), widget.optString("id"));
      view.setEnabled(!widget.optBoolean("disabled"));
      view.setVisibility(widget.optBoolean("hidden") ? View.GONE : View.VISIBLE);
      (widget.optBoolean("overlay") ? root : parent).addView(view);
    }
  }

  private View viewOf(final JSONObject widget) throws JSONException {
    final String label = widget.optString("label");
    switch (widget.getString("role")) {
      case "listitem":
        LinearLayout item = column();
        addAll(widget.getJSONArray("children"), item);
        return item;
      case "textbox":
        EditText field = new EditText(this);
        int kind = widget.optBoolean("secure") ? InputType.TYPE_TEXT_VARIATION_PASSWORD : InputType.TYPE_TEXT_FLAG_NO_SUGGESTIONS;
        field.setInputType(InputType.TYPE_CLASS_TEXT | kind);
        field.setHint(label);
        field.setText(widget.optString("value"));
        return field;
      case "checkbox":
        CheckBox box = new CheckBox(this);
        box.setText(label);
        box.setChecked(widget.optBoolean("checked"));
        return box;
      case "button":
        Button button = new Button(this);
        button.setAllCaps(false);
        button.setText(label);
        button.setOnClickListener(new View.OnClickListener() {
          @Override
          public void onClick(View tapped) {
            log.append(" " + label);
            setVisibility(widget.optString("hides"), View.GONE, 0);
            setVisibility(widget.optString("shows"), View.VISIBLE, 100);
          }
        });
        return button;
      default:
        TextView text = new TextView(this);
        text.setText(label);
        return text;
    }
  }

  private void setVisibility(final String id, final int visibility, long delay) {
    if (id.isEmpty()) return;
    root.postDelayed(new Runnable() {
      @Override
      public void run() {
        root.findViewWithTag(id).setVisibility(visibility);
      }
    }, delay);
  }

  /** The ids are not known when the app is built, so they are no resources. */
  private View named(View view, final String id) {
    if (id.isEmpty()) return view;
    view.setTag(id);
    view.setAccessibilityDelegate(new View.AccessibilityDelegate() {
      @Override
      public void onInitializeAccessibilityNodeInfo(View host, AccessibilityNodeInfo node) {
        super.onInitializeAccessibilityNodeInfo(host, node);
        node.setViewIdResourceName(getPackageName() + ":id/" + id);
      }
    });
    return view;
  }
}
