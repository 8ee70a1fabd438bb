package banrye;

import java.lang.reflect.Array;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.GenericArrayType;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedList;
import java.util.List;

/** Reads JSON straight into the types that a method declares. */
final class JsonReader {
    private final byte[] text;
    private int at;

    JsonReader(byte[] text) {
        this.text = text;
    }

    /** A failure that is not the solution's. */
    static RuntimeException fault(String cause) {
        System.err.println("\nbanrye: cannot make the call: " + cause);
        return new IllegalArgumentException(cause);
    }

    static Field field(Class<?> type, String name) throws NoSuchFieldException {
        Field field = type.getDeclaredField(name);
        field.setAccessible(true);
        return field;
    }

    /** All of the input, with a value on each line. */
    Object[] lines(Type[] types) throws ReflectiveOperationException {
        Object[] values = new Object[types.length];
        for (int i = 0; i < values.length; i++) {
            values[i] = value(types[i]);
        }
        expect(peek() == 0, "the end of the input");
        return values;
    }

    /** The next item of the open list, which holds the arguments of one call. */
    Object[] arguments(Type[] types) throws ReflectiveOperationException {
        expect(hasItem(), "another call");
        openList();
        Object[] values = new Object[types.length];
        for (int i = 0; i < values.length; i++) {
            expect(hasItem(), "another argument");
            values[i] = value(types[i]);
        }
        expect(!hasItem(), "the end of the arguments");
        return values;
    }

    void openList() {
        expect(accept('['), "a list");
    }

    Object value(Type type) throws ReflectiveOperationException {
        if (type == int.class || type == Integer.class) {
            return (int) integer(Integer.MAX_VALUE);
        } else if (type == long.class || type == Long.class) {
            return integer(Long.MAX_VALUE);
        } else if (type == String.class) {
            return string();
        } else if (type == int[].class) {
            return ints();
        } else if (type == char.class || type == Character.class) {
            String letter = string();
            expect(letter.length() == 1, "a string of one letter, for a `char` parameter,");
            return letter.charAt(0);
        } else if (type == boolean.class || type == Boolean.class) {
            String word = word();
            expect(word.equals("true") || word.equals("false"), "true or false");
            return word.equals("true");
        } else if (type == double.class || type == Double.class) {
            return decimal();
        } else if (type == float.class || type == Float.class) {
            return (float) decimal();
        } else if (type == short.class || type == Short.class) {
            return (short) integer(Short.MAX_VALUE);
        } else if (type == byte.class || type == Byte.class) {
            return (byte) integer(Byte.MAX_VALUE);
        } else if (type instanceof ParameterizedType) {
            List<Object> items = items(((ParameterizedType) type).getActualTypeArguments()[0]);
            return erased(type).isInstance(items) ? items : new LinkedList<>(items);
        } else if (type instanceof GenericArrayType) {
            return array(((GenericArrayType) type).getGenericComponentType());
        }
        Class<?> named = erased(type);
        if (named.isArray()) {
            return array(named.getComponentType());
        }
        return named.getName().endsWith("TreeNode") ? tree(named) : linkedList(named);
    }

    private static Class<?> erased(Type type) {
        if (type instanceof GenericArrayType) {
            return Array.newInstance(erased(((GenericArrayType) type).getGenericComponentType()), 0).getClass();
        }
        return (Class<?>) (type instanceof ParameterizedType ? ((ParameterizedType) type).getRawType() : type);
    }

    private static void expect(boolean holds, String what) {
        if (!holds) {
            throw fault(what + " is expected");
        }
    }

    private int peek() {
        while (at < text.length && text[at] > 0 && text[at] <= ' ') {
            at++;
        }
        return at < text.length ? text[at] : 0;
    }

    private boolean accept(char mark) {
        boolean found = peek() == mark;
        at += found ? 1 : 0;
        return found;
    }

    /** Tells whether the open list has another item, and closes it if not. */
    private boolean hasItem() {
        accept(',');
        return !accept(']');
    }

    private String word() {
        peek();
        int start = at;
        while (at < text.length && text[at] > ' ' && text[at] != ',' && text[at] != ']') {
            at++;
        }
        return new String(text, start, at - start, StandardCharsets.ISO_8859_1);
    }

    /** Counts downwards, because there is one more negative number than positive. */
    private long integer(long greatest) {
        boolean negative = accept('-');
        long least = negative ? -greatest - 1 : -greatest;
        int start = at;
        long value = 0;
        for (; at < text.length && text[at] >= '0' && text[at] <= '9'; at++) {
            int digit = text[at] - '0';
            if (value < Long.MIN_VALUE / 10 || value * 10 < least + digit) {
                throw fault("an integer is too large for its parameter");
            }
            value = value * 10 - digit;
        }
        expect(at > start, "an integer");
        return negative ? value : -value;
    }

    private double decimal() {
        try {
            return Double.parseDouble(word());
        } catch (NumberFormatException notANumber) {
            throw fault("a number is expected");
        }
    }

    private String string() {
        expect(accept('"'), "a string");
        int start = at;
        while (at < text.length && text[at] != '"') {
            at += text[at] == '\\' ? 2 : 1;
        }
        expect(at < text.length, "the end of a string");
        String written = new String(text, start, at++ - start, StandardCharsets.UTF_8);
        return written.indexOf('\\') < 0 ? written : unescaped(written);
    }

    private static String unescaped(String written) {
        StringBuilder meant = new StringBuilder();
        try {
            for (int i = 0; i < written.length(); i++) {
                if (written.charAt(i) != '\\') {
                    meant.append(written.charAt(i));
                } else if (written.charAt(++i) == 'u') {
                    meant.append((char) Integer.parseInt(written.substring(i + 1, i + 5), 16));
                    i += 4;
                } else {
                    meant.append("\b\f\n\r\t\"\\/".charAt("bfnrt\"\\/".indexOf(written.charAt(i))));
                }
            }
        } catch (IndexOutOfBoundsException | NumberFormatException badEscape) {
            throw fault("a string has a bad escape");
        }
        return meant.toString();
    }

    /** The commonest argument, read without a box for each number. */
    private int[] ints() {
        int[] values = new int[4];
        int count = 0;
        for (openList(); hasItem(); count++) {
            values = count < values.length ? values : Arrays.copyOf(values, 2 * count);
            values[count] = (int) integer(Integer.MAX_VALUE);
        }
        return Arrays.copyOf(values, count);
    }

    private List<Object> items(Type type) throws ReflectiveOperationException {
        List<Object> items = new ArrayList<>();
        for (openList(); hasItem(); ) {
            items.add(value(type));
        }
        return items;
    }

    private Object array(Type type) throws ReflectiveOperationException {
        List<Object> items = items(type);
        Object array = Array.newInstance(erased(type), items.size());
        if (array instanceof Object[]) {
            return items.toArray((Object[]) array);
        }
        for (int i = 0; i < items.size(); i++) {
            Array.set(array, i, items.get(i));
        }
        return array;
    }

    /** A node for each value, or null. The class may be the user's own, with any constructors. */
    private List<Object> nodes(Class<?> type) throws ReflectiveOperationException {
        Field value = field(type, "val");
        Constructor<?> shortest = null;
        for (Constructor<?> constructor : type.getDeclaredConstructors()) {
            if (shortest == null || constructor.getParameterCount() < shortest.getParameterCount()) {
                shortest = constructor;
            }
        }
        shortest.setAccessible(true);
        Class<?>[] parameters = shortest.getParameterTypes();
        Object[] arguments = new Object[parameters.length];
        List<Object> nodes = new ArrayList<>();
        for (openList(); hasItem(); ) {
            Object node = null;
            if (peek() == 'n') {
                word();
            } else {
                Object number = value(value.getType());
                for (int i = 0; i < arguments.length; i++) {
                    arguments[i] = parameters[i].isPrimitive() ? number : null;
                }
                node = shortest.newInstance(arguments);
                value.set(node, number);
            }
            nodes.add(node);
        }
        return nodes;
    }

    private Object linkedList(Class<?> type) throws ReflectiveOperationException {
        Field next = field(type, "next");
        List<Object> nodes = nodes(type);
        expect(!nodes.contains(null), "a linked list without null");
        for (int i = 1; i < nodes.size(); i++) {
            next.set(nodes.get(i - 1), nodes.get(i));
        }
        return nodes.isEmpty() ? null : nodes.get(0);
    }

    private Object tree(Class<?> type) throws ReflectiveOperationException {
        Field[] sides = {field(type, "left"), field(type, "right")};
        List<Object> nodes = nodes(type);
        int child = 1;
        for (Object node : nodes) {
            for (Field side : sides) {
                if (node != null && child < nodes.size()) {
                    side.set(node, nodes.get(child++));
                }
            }
        }
        return nodes.isEmpty() ? null : nodes.get(0);
    }
}
