package banrye;

import java.util.BitSet;

/**
 * Stands in for Java's arithmetic in a checked build. Each result wraps as usual, and the first
 * overflow on each line is reported in the words of UndefinedBehaviorSanitizer.
 */
public final class Overflow {
    private static final BitSet REPORTED = new BitSet();

    private Overflow() {}

    private static synchronized void report(int line, long left, String operator, Object right, String type) {
        if (!REPORTED.get(line)) {
            REPORTED.set(line);
            String sum = operator.isEmpty() ? String.valueOf(left) : left + operator + right;
            System.err.println(
                    "\n" + System.getProperty("banrye.file") + ":" + line + ": runtime error: overflow: "
                            + sum + " does not fit in " + type + "\n");
        }
    }

    private static int narrowed(long exact, int left, String operator, int right, int line) {
        if (exact != (int) exact && !REPORTED.get(line)) {
            report(line, left, operator, right, "an int");
        }
        return (int) exact;
    }

    private static long checked(long result, boolean fits, long left, String operator, long right, int line) {
        if (!fits && !REPORTED.get(line)) {
            report(line, left, operator, right, "a long");
        }
        return result;
    }

    public static int iadd(int left, int right, int line) {
        return narrowed((long) left + right, left, " + ", right, line);
    }

    public static int isub(int left, int right, int line) {
        return narrowed((long) left - right, left, " - ", right, line);
    }

    public static int imul(int left, int right, int line) {
        return narrowed((long) left * right, left, " * ", right, line);
    }

    /** A bit that moves into the sign is not lost. */
    public static int ishl(int left, int right, int line) {
        int result = left << right;
        boolean keepsBits = result >> right == left || result >>> right == left;
        if ((right >= Integer.SIZE || !keepsBits) && !REPORTED.get(line)) {
            report(line, left, " << ", right, "an int");
        }
        return result;
    }

    public static int l2i(long value, int line) {
        if (value != (int) value && !REPORTED.get(line)) {
            report(line, value, "", "", "an int");
        }
        return (int) value;
    }

    public static long ladd(long left, long right, int line) {
        long sum = left + right;
        return checked(sum, ((left ^ sum) & (right ^ sum)) >= 0, left, " + ", right, line);
    }

    public static long lsub(long left, long right, int line) {
        long rest = left - right;
        return checked(rest, ((left ^ right) & (left ^ rest)) >= 0, left, " - ", right, line);
    }

    public static long lmul(long left, long right, int line) {
        long product = left * right;
        boolean isSmall = left == (int) left && right == (int) right;
        boolean fits = isSmall || right == 0 || (product / right == left && (left != Long.MIN_VALUE || right != -1));
        return checked(product, fits, left, " * ", right, line);
    }
}
