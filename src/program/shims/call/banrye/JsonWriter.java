package banrye;

import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Map;

/** Writes an answer as compact JSON. */
final class JsonWriter {
    private static final int MOST_NODES = 2_000_000;

    private final StringBuilder text = new StringBuilder();

    /** An answer that no site would take. That is the solution's fault, but on none of its lines. */
    static RuntimeException rejection(String cause) {
        RuntimeException rejection = new IllegalStateException(cause);
        rejection.setStackTrace(new StackTraceElement[0]);
        return rejection;
    }

    @Override
    public String toString() {
        return text.toString();
    }

    void raw(String json) {
        text.append(json);
    }

    /** Among nodes, null is a tree or a list with nothing in it. */
    void value(Object value, boolean amongNodes) throws ReflectiveOperationException {
        if (value == null) {
            text.append(amongNodes ? "[]" : "null");
        } else if (value instanceof Number || value instanceof Boolean) {
            text.append(value);
        } else if (value instanceof CharSequence || value instanceof Character) {
            string(value.toString());
        } else if (value instanceof int[]) {
            ints((int[]) value);
        } else if (value instanceof Object[]) {
            items(Arrays.asList((Object[]) value).iterator(), amongNodes);
        } else if (value.getClass().isArray()) {
            text.append('[');
            for (int i = 0, length = Array.getLength(value); i < length; i++) {
                text.append(i > 0 ? "," : "");
                value(Array.get(value, i), false);
            }
            text.append(']');
        } else if (value instanceof Iterable) {
            items(((Iterable<?>) value).iterator(), amongNodes);
        } else if (value instanceof Map) {
            entries((Map<?, ?>) value);
        } else {
            boolean isTree = value.getClass().getName().endsWith("TreeNode");
            items((isTree ? levelOrder(value) : listValues(value)).iterator(), false);
        }
    }

    private void ints(int[] values) {
        text.append('[');
        for (int i = 0; i < values.length; i++) {
            text.append(i > 0 ? "," : "").append(values[i]);
        }
        text.append(']');
    }

    private void items(Iterator<?> items, boolean amongNodes) throws ReflectiveOperationException {
        text.append('[');
        while (items.hasNext()) {
            value(items.next(), amongNodes);
            text.append(items.hasNext() ? "," : "");
        }
        text.append(']');
    }

    private void entries(Map<?, ?> map) throws ReflectiveOperationException {
        String separator = "";
        text.append('{');
        for (Map.Entry<?, ?> entry : map.entrySet()) {
            text.append(separator);
            string(String.valueOf(entry.getKey()));
            text.append(':');
            value(entry.getValue(), false);
            separator = ",";
        }
        text.append('}');
    }

    private void string(String value) {
        text.append('"');
        for (int i = 0; i < value.length(); i++) {
            char letter = value.charAt(i);
            if (letter < ' ') {
                text.append(letter < 0x10 ? "\\u000" : "\\u00").append(Integer.toHexString(letter));
            } else {
                text.append(letter == '"' || letter == '\\' ? "\\" : "").append(letter);
            }
        }
        text.append('"');
    }

    private static void checkSize(List<Object> nodes) {
        if (nodes.size() > MOST_NODES) {
            throw rejection("the nodes of the answer form a cycle");
        }
    }

    private static List<Object> listValues(Object head) throws ReflectiveOperationException {
        Field value = JsonReader.field(head.getClass(), "val");
        Field next = JsonReader.field(head.getClass(), "next");
        List<Object> values = new ArrayList<>();
        for (Object node = head; node != null; node = next.get(node)) {
            values.add(value.get(node));
            checkSize(values);
        }
        return values;
    }

    private static List<Object> levelOrder(Object root) throws ReflectiveOperationException {
        Field value = JsonReader.field(root.getClass(), "val");
        Field left = JsonReader.field(root.getClass(), "left");
        Field right = JsonReader.field(root.getClass(), "right");
        List<Object> places = new ArrayList<>();
        places.add(root);
        int last = 0;
        for (int i = 0; i < places.size(); i++) {
            Object node = places.get(i);
            if (node != null) {
                places.set(i, value.get(node));
                places.add(left.get(node));
                places.add(right.get(node));
                checkSize(places);
                last = i;
            }
        }
        return places.subList(0, last + 1);
    }
}
