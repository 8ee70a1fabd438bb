package banrye;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.File;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Properties;
import java.util.TimeZone;

/**
 * The warm shim for Java. warm.rs describes the protocol.
 *
 * <p>In {@code isolated} mode each job loads the classes anew. In {@code reuse} mode their static
 * fields are cleared and the main class's initializer runs again. class_file.rs has made that
 * initializer callable, and has turned {@code System.exit} and the standard descriptors to the
 * public members of this class.
 */
public final class Warm {
    private static final int UNSURE = -1000;
    private static final int UNFIT = -1001;
    private static final int RUNNING = Integer.MIN_VALUE;
    private static final int PATIENCE_MILLIS = 200;
    private static final String DESCRIPTORS = "/proc/self/fd/";
    private static final Locale LOCALE = Locale.getDefault();
    private static final Properties PROPERTIES = (Properties) System.getProperties().clone();

    /** Stands in for {@code FileDescriptor.in}, and may be closed. */
    public static FileDescriptor in;
    /** Stands in for {@code FileDescriptor.out}. */
    public static FileDescriptor out;
    /** Stands in for {@code FileDescriptor.err}. */
    public static FileDescriptor err;

    private static FileInputStream input;
    private static FileOutputStream output;
    private static FileOutputStream errors;
    private static volatile int exitStatus;
    private static volatile boolean needsColdRun;

    private Warm() {}

    /** Unwinds the thread that called {@link #exit}. */
    private static final class Exit extends Error {
        private static final long serialVersionUID = 1;

        Exit() {
            super(null, null, false, false);
        }
    }

    /**
     * Stands in for {@code System.exit}. The streams are closed first, because a real exit runs no
     * {@code finally} block, which could otherwise still flush or print.
     *
     * @param status the exit code
     * @throws IOException never, for files in memory
     */
    public static synchronized void exit(int status) throws IOException {
        if (exitStatus == RUNNING) {
            exitStatus = status & 0xff;
            closeStreams();
        }
        throw new Exit();
    }

    /** One copy of the program's classes. */
    private static final class Program extends ClassLoader {
        private final Map<String, byte[]> files;
        private final Map<Field, Object> blankStatics = new HashMap<>();
        private final Method main;
        private Method initializer;

        Program(Map<String, byte[]> files, String mainClass) throws ReflectiveOperationException {
            super(Warm.class.getClassLoader());
            this.files = files;
            Class<?> type = loadClass(mainClass);
            main = type.getDeclaredMethod("main", String[].class);
            main.setAccessible(true);
            for (Method method : type.getDeclaredMethods()) {
                if (method.getName().equals("$clinit$")) {
                    initializer = method;
                    initializer.setAccessible(true);
                }
            }
        }

        /** Looks among the program's classes first, which spares the parent a vain search. */
        @Override
        protected synchronized Class<?> loadClass(String name, boolean resolve)
                throws ClassNotFoundException {
            byte[] file = files.get(name);
            if (file == null) {
                return super.loadClass(name, resolve);
            }
            Class<?> loaded = findLoadedClass(name);
            return loaded != null ? loaded : defineClass(name, file, 0, file.length);
        }

        void findStatics() throws ClassNotFoundException {
            for (String name : files.keySet()) {
                for (Field field : loadClass(name).getDeclaredFields()) {
                    int modifiers = field.getModifiers();
                    if (Modifier.isStatic(modifiers) && !Modifier.isFinal(modifiers)) {
                        field.setAccessible(true);
                        blankStatics.put(field, Array.get(Array.newInstance(field.getType(), 1), 0));
                    }
                }
            }
        }

        void clearStatics() throws IllegalAccessException {
            for (Map.Entry<Field, Object> blank : blankStatics.entrySet()) {
                blank.getKey().set(null, blank.getValue());
            }
        }

        void run(String[] arguments) throws ReflectiveOperationException {
            if (initializer != null) {
                initializer.invoke(null);
            }
            main.invoke(null, (Object) arguments);
        }
    }

    private static void openStreams() throws IOException {
        input = new FileInputStream(DESCRIPTORS + 0);
        output = new FileOutputStream(DESCRIPTORS + 1, true);
        errors = new FileOutputStream(DESCRIPTORS + 2, true);
        in = input.getFD();
        out = output.getFD();
        err = errors.getFD();
        System.setIn(new BufferedInputStream(input));
        System.setOut(new PrintStream(new BufferedOutputStream(output, 128), true, "UTF-8"));
        System.setErr(new PrintStream(new BufferedOutputStream(errors, 128), true, "UTF-8"));
    }

    private static void closeStreams() throws IOException {
        input.close();
        output.close();
        errors.close();
    }

    private static void onUncaught(Thread thread, Throwable thrown) {
        needsColdRun |= thrown instanceof VirtualMachineError;
        if (exitStatus == RUNNING) {
            System.err.print("Exception in thread \"" + thread.getName() + "\" ");
            thrown.printStackTrace();
        }
    }

    /** Waits for the threads that an exit waits for, and tells whether none is left. */
    private static boolean joinThreads() throws InterruptedException {
        while (Thread.activeCount() > 1) {
            Thread[] threads = new Thread[Thread.activeCount() + 1];
            for (Thread thread : Arrays.copyOf(threads, Thread.enumerate(threads))) {
                if (thread == Thread.currentThread()) {
                    continue;
                }
                boolean lastChance = exitStatus != RUNNING;
                thread.join(PATIENCE_MILLIS);
                if (thread.isAlive() && (lastChance || thread.isDaemon())) {
                    return false;
                }
            }
        }
        return true;
    }

    /** Puts back the settings that the JDK keeps for the whole process. */
    private static void restoreDefaults() {
        if (!PROPERTIES.equals(System.getProperties())) {
            System.setProperties((Properties) PROPERTIES.clone());
        }
        Locale.setDefault(LOCALE);
        TimeZone.setDefault(null);
    }

    private static int run(Program program, String[] arguments) throws Exception {
        exitStatus = RUNNING;
        needsColdRun = false;
        openStreams();
        int status = 0;
        try {
            program.run(arguments);
        } catch (InvocationTargetException wrapper) {
            onUncaught(Thread.currentThread(), wrapper.getCause());
            status = 1;
        } catch (ExceptionInInitializerError error) {
            needsColdRun = true;
        }
        Thread.interrupted();
        if (!joinThreads()) {
            return UNFIT;
        }
        closeStreams();
        program.clearStatics();
        restoreDefaults();
        return needsColdRun ? UNSURE : exitStatus == RUNNING ? status : exitStatus;
    }

    /** Waits for a job and returns its arguments. A request arrives in one piece. */
    private static String[] receive(InputStream requests, byte[] buffer) throws IOException {
        int length = requests.read(buffer) - Integer.BYTES;
        if (length == 0) {
            return new String[0];
        }
        return new String(buffer, Integer.BYTES, length - 1, StandardCharsets.UTF_8).split("\0", -1);
    }

    private static void serve(String folder, String mainClass) throws Exception {
        Map<String, byte[]> files = new HashMap<>();
        for (File file : new File(folder).listFiles()) {
            files.put(file.getName(), Files.readAllBytes(file.toPath()));
        }
        boolean reuse = "reuse".equals(System.getenv("BANRYE_WARM"));
        Program program = new Program(files, mainClass);
        if (reuse) {
            program.findStatics();
        }
        byte[] request = new byte[4096];
        ByteBuffer reply = ByteBuffer.allocate(3 * Integer.BYTES).order(ByteOrder.LITTLE_ENDIAN);
        int thread = Integer.parseInt(new File("/proc/thread-self").getCanonicalFile().getName());
        reply.putInt(Integer.BYTES, thread);
        try (InputStream requests = new FileInputStream(DESCRIPTORS + 200);
                OutputStream replies = new FileOutputStream(DESCRIPTORS + 201)) {
            while (true) {
                replies.write(reply.array());
                reply.putInt(0, run(program, receive(requests, request))).putInt(Integer.BYTES, 0);
                program = reuse ? program : new Program(files, mainClass);
            }
        }
    }

    /**
     * Serves jobs until it is killed. If the shim itself fails, the harness sees the JVM end.
     *
     * @param arguments the folder of classes, and the name of the main one
     */
    public static void main(String[] arguments) {
        Thread.setDefaultUncaughtExceptionHandler(Warm::onUncaught);
        Runnable server = () -> {
            try {
                serve(arguments[0], arguments[1]);
            } catch (Exception failure) {
                failure.printStackTrace();
            } finally {
                Runtime.getRuntime().halt(1);
            }
        };
        // In a group of its own, so that any other thread there is the program's.
        new Thread(new ThreadGroup("main"), server, "main").start();
    }
}
