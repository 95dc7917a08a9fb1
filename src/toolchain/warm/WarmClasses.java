import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.File;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/** A program's classes, loaded anew for each case. They may use only what keeps nothing between cases. */
final class WarmClasses extends ClassLoader {
    private static final Pattern ALLOWED_CLASS = Pattern.compile(
        "\\[.*|java/(lang|util|io|math|text|util/(function|stream|regex|concurrent/atomic)|nio/charset|awt/geom)/[^/]+"
            + "|java/util/concurrent/(ThreadLocalRandom|TimeUnit|Concurrent[^/]+)|java/nio/\\w*Buffer|java/awt/Point"
            + "|java/lang/(invoke/(LambdaMetafactory|StringConcatFactory)|runtime/\\w+|reflect/Array)");
    private static final Pattern REFUSED_MEMBER = Pattern.compile(
        "java/(lang/(Runtime|ClassLoader|Process\\w*|ThreadGroup|SecurityManager|StackWalker|Module\\w*)"
            + "|util/(Timer|ServiceLoader)|io/(Console|ObjectInput\\w*))\\..*"
            + "|java/lang/Class\\.(?!desiredAssertionStatus|get(Simple)?Name|getComponentType).*"
            + "|java/lang/System\\.(?!(in|out|err|set(In|Out|Err)|exit|arraycopy|currentTimeMillis|nanoTime"
            + "|lineSeparator|getProperty|getenv|identityHashCode|gc):).*"
            + "|(?!java/util/Locale\\.).*\\.setDefault.*"
            + "|.*\\.(parallel\\w*|deleteOnExit|getThreadGroup|getContextClassLoader|getAllStackTraces|\\w*Virtual\\w*):.*");
    private static final Pattern WRITES_FILE = Pattern.compile(
        "java/(io/(File(Writer|OutputStream)|Print(Writer|Stream)|RandomAccessFile)|util/Formatter)"
            + "\\.<init>:\\(Ljava/(lang/String|io/File);.*");
    private static final String EXIT = "java/lang/System.exit:(I)V";

    // The tags of a class file's constants, and the sizes of those that are not text.
    private static final int TEXT = 1, LONG = 5, DOUBLE = 6, CLASS = 7, FIELD = 9, INTERFACE_METHOD = 11;
    private static final int[] SIZES = {0, 0, 0, 4, 4, 8, 8, 2, 2, 4, 4, 4, 4, 0, 0, 3, 2, 4, 4, 2, 2};
    private static final int COUNT_AT = 8;

    private final Map<String, byte[]> classes;

    WarmClasses(Map<String, byte[]> classes) {
        this.classes = classes;
    }

    @Override
    protected synchronized Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        byte[] bytes = classes.get(name);
        if (bytes == null) {
            return super.loadClass(name, resolve);
        }
        Class<?> loaded = findLoadedClass(name);
        return loaded != null ? loaded : defineClass(name, bytes, 0, bytes.length);
    }

    /** Throws if they are not fit for warm starts. */
    static Map<String, byte[]> read(Path folder) throws IOException {
        Map<String, byte[]> classes = new HashMap<>();
        Set<String> members = new HashSet<>();
        readFolder(folder.toFile(), "", classes, members);
        for (String member : members) {
            String owner = member.substring(0, member.indexOf('.'));
            boolean isKnown = classes.containsKey(owner.replace('/', '.')) || ALLOWED_CLASS.matcher(owner).matches();
            // Unwinding after an exit could flush a file that a real exit would not.
            boolean mayFlush = members.contains(EXIT) && WRITES_FILE.matcher(member).matches();
            require(isKnown && !mayFlush && !REFUSED_MEMBER.matcher(member).matches(), member);
        }
        require(!classes.containsKey("WarmStart"), "the name WarmStart");
        return classes;
    }

    private static void require(boolean holds, String what) throws IOException {
        if (!holds) {
            throw new IOException(what);
        }
    }

    private static void readFolder(File folder, String prefix, Map<String, byte[]> classes, Set<String> members)
            throws IOException {
        for (File file : folder.listFiles()) {
            String name = prefix.concat(file.getName());
            if (file.isDirectory()) {
                readFolder(file, name.concat("."), classes, members);
            } else if (name.endsWith(".class")) {
                byte[] bytes = redirectExit(Files.readAllBytes(file.toPath()), members);
                classes.put(name.substring(0, name.lastIndexOf('.')), bytes);
            }
        }
    }

    /** Notes each member that a class uses, and makes it call WarmStart.exit in place of System.exit. */
    private static byte[] redirectExit(byte[] bytes, Set<String> members) throws IOException {
        ByteBuffer file = ByteBuffer.wrap(bytes);
        int count = file.getChar(COUNT_AT), end = COUNT_AT + 2;
        int[] starts = new int[count];
        String[] texts = new String[count];
        for (int index = 1; index < count; index++) {
            int tag = bytes[end];
            starts[index] = ++end;
            if (tag == TEXT) {
                texts[index] = new DataInputStream(new ByteArrayInputStream(bytes, end, bytes.length)).readUTF();
                require(!texts[index].equals("finalize"), "a finalizer");
            }
            end += tag == TEXT ? 2 + file.getChar(end) : SIZES[tag];
            index += tag == LONG || tag == DOUBLE ? 1 : 0;
        }
        for (int start : starts) {
            if (start > 0 && bytes[start - 1] >= FIELD && bytes[start - 1] <= INTERFACE_METHOD) {
                int owner = starts[file.getChar(start)], signature = starts[file.getChar(start + 2)];
                String member = new StringBuilder(texts[file.getChar(owner)]).append('.')
                    .append(texts[file.getChar(signature)]).append(':')
                    .append(texts[file.getChar(signature + 2)]).toString();
                members.add(member);
                if (member.equals(EXIT)) {
                    file.putChar(start, (char) (count + 1));
                }
            }
        }
        require(count + 2 <= Character.MAX_VALUE, "too many constants");
        file.putChar(COUNT_AT, (char) (count + 2));
        ByteArrayOutputStream changed = new ByteArrayOutputStream();
        DataOutputStream out = new DataOutputStream(changed);
        out.write(bytes, 0, end);
        out.writeByte(TEXT);
        out.writeUTF("WarmStart");
        out.writeByte(CLASS);
        out.writeShort(count);
        out.write(bytes, end, bytes.length - end);
        return changed.toByteArray();
    }
}
