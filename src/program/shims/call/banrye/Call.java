package banrye;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.lang.reflect.Array;
import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Type;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Calls the method, or the methods, of a Java solution. build/driver/java.rs writes the
 * {@code main} that starts it, and names each method like {@code twoSum(int[],int)}.
 *
 * <p>A warm process loads these classes once for all of its jobs, so they have no static state.
 */
public final class Call {
    private final Class<?> owner;
    private final PrintStream output = System.out;
    private final JsonReader input;
    private final JsonWriter answer = new JsonWriter();

    /**
     * Takes the standard streams, before any code of the user's has run.
     *
     * @param owner the user's class
     * @throws IOException never, for files in memory
     */
    public Call(Class<?> owner) throws IOException {
        this.owner = owner;
        System.setOut(System.err);
        ByteArrayOutputStream bytes = new ByteArrayOutputStream(System.in.available() + 1);
        byte[] chunk = new byte[4096];
        for (int size = System.in.read(chunk); size > 0; size = System.in.read(chunk)) {
            bytes.write(chunk, 0, size);
        }
        input = new JsonReader(bytes.toByteArray());
    }

    /**
     * Calls one method.
     *
     * @param signature the method
     * @param changes the place of the argument that holds the answer, or -1
     * @throws Throwable what the solution throws
     */
    public void function(String signature, int changes) throws Throwable {
        try {
            Method method = find(owner.getDeclaredMethods(), signature);
            Type[] types = method.getGenericParameterTypes();
            Object[] arguments = input.lines(types);
            initialize();
            boolean isStatic = Modifier.isStatic(method.getModifiers());
            Object instance = isStatic ? null : find(owner.getDeclaredConstructors(), "()").newInstance();
            Object result = method.invoke(instance, arguments);
            if (changes < 0) {
                answer.value(result, givesNodes(method.getGenericReturnType()));
            } else {
                answer.value(firstOf(arguments[changes], result), givesNodes(types[changes]));
            }
        } catch (ReflectiveOperationException failure) {
            throw explained(failure);
        }
        finish();
    }

    /**
     * Makes an object, and calls the methods that the input names.
     *
     * @param constructorSignature the constructor, with no name
     * @param signatures the methods
     * @throws Throwable what the solution throws
     */
    public void methods(String constructorSignature, String... signatures) throws Throwable {
        try {
            Map<String, Method> methods = new HashMap<>();
            for (String signature : signatures) {
                Method method = find(owner.getDeclaredMethods(), signature);
                methods.put(method.getName(), method);
            }
            Constructor<?> constructor = find(owner.getDeclaredConstructors(), constructorSignature);
            String[] names = (String[]) input.value(String[].class);
            input.openList();
            initialize();
            Object instance = constructor.newInstance(input.arguments(constructor.getGenericParameterTypes()));
            answer.raw("[null");
            for (int i = 1; i < names.length; i++) {
                Method method = methods.get(names[i]);
                if (method == null) {
                    throw new NoSuchMethodException(names[i]);
                }
                Object result = method.invoke(instance, input.arguments(method.getGenericParameterTypes()));
                answer.raw(",");
                answer.value(result, givesNodes(method.getGenericReturnType()));
            }
            answer.raw("]");
        } catch (ReflectiveOperationException failure) {
            throw explained(failure);
        }
        finish();
    }

    private static <T extends Executable> T find(T[] members, String signature) throws NoSuchMethodException {
        for (T member : members) {
            String name = member instanceof Method ? member.getName() : "";
            if (member.isSynthetic() || !signature.startsWith(name)) {
                continue;
            }
            StringBuilder own = new StringBuilder(name).append('(');
            for (Class<?> type : member.getParameterTypes()) {
                own.append(own.length() > name.length() + 1 ? "," : "").append(type.getSimpleName());
            }
            if (signature.contentEquals(own.append(')'))) {
                member.setAccessible(true);
                return member;
            }
        }
        throw new NoSuchMethodException(signature);
    }

    /** In a warm run the static initializer is a method of this name, so that each job can run it. */
    private void initialize() throws ReflectiveOperationException {
        for (Method method : owner.getDeclaredMethods()) {
            if (method.getName().equals("$clinit$")) {
                method.setAccessible(true);
                method.invoke(null);
            }
        }
    }

    private static boolean givesNodes(Type type) {
        return type.getTypeName().contains("Node");
    }

    /** A method that changes a list may return its new length. */
    private static Object firstOf(Object changed, Object result) {
        boolean isArray = changed != null && changed.getClass().isArray();
        if (!(result instanceof Integer || result instanceof Long) || !(isArray || changed instanceof List)) {
            return changed;
        }
        long length = ((Number) result).longValue();
        int size = isArray ? Array.getLength(changed) : ((List<?>) changed).size();
        if (length < 0 || length > size) {
            throw JsonWriter.rejection("it returns the length " + length + " for a list of " + size);
        }
        if (!isArray) {
            return ((List<?>) changed).subList(0, (int) length);
        }
        Object first = Array.newInstance(changed.getClass().getComponentType(), (int) length);
        System.arraycopy(changed, 0, first, 0, (int) length);
        return first;
    }

    /** What the solution threw, without the frames of this class, or else the driver's own failure. */
    private static Throwable explained(ReflectiveOperationException failure) {
        if (!(failure instanceof InvocationTargetException)) {
            return JsonReader.fault(failure.toString());
        }
        Throwable thrown = failure.getCause();
        StackTraceElement[] frames = thrown.getStackTrace();
        int own = 0;
        while (own < frames.length && !frames[own].getClassName().contains(".reflect.")) {
            own++;
        }
        thrown.setStackTrace(Arrays.copyOf(frames, own));
        return thrown;
    }

    private void finish() {
        answer.raw("\n");
        byte[] bytes = answer.toString().getBytes(StandardCharsets.UTF_8);
        output.write(bytes, 0, bytes.length);
        output.flush();
    }
}
