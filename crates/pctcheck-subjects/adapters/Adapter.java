// IMPORTS
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.*;
import java.nio.*;
import java.util.*;
import java.util.concurrent.*;
import java.util.stream.*;

/** An adapter for pctcheck. */
public class Adapter {
    static class Subject {
        // MEMBERS
        Object call(String x) throws Throwable { return x; } // CALL
    }

    static final boolean AS_BYTES = false; // BYTES
    static ByteBuffer asked, inputs, heads = allocate(1 << 14), data = allocate(1 << 19);

    static ByteBuffer allocate(int size) {
        return littleEndian(new byte[size]);
    }

    static ByteBuffer littleEndian(byte[] bytes) {
        return ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
    }

    static ByteBuffer withRoom(ByteBuffer buffer, int size) {
        return buffer.remaining() >= size ? buffer : allocate(2 * (buffer.position() + size)).put(buffer.flip());
    }

    /** The next input: a String, a byte[] or a list of pairs. */
    @SuppressWarnings("unchecked")
    static <T> T take() {
        int head = asked.getInt(), size = head >>> 8;
        if ((head & 255) == 'l') {
            var pairs = new ArrayList<Map.Entry<Object, Object>>();
            while (pairs.size() < size) {
                asked.getInt();
                pairs.add(Map.entry(take(), take()));
            }
            return (T) pairs;
        }
        if (AS_BYTES) {
            byte[] bytes = new byte[size];
            inputs.get(bytes);
            return (T) bytes;
        }
        // Unlike a Charset, this keeps lone surrogates.
        char[] units = new char[size / 2];
        inputs.asCharBuffer().get(units);
        inputs.position(inputs.position() + size);
        return (T) new String(units);
    }

    static void putHead(char tag, int size) {
        (heads = withRoom(heads, 4)).putInt(size << 8 | tag);
    }

    static void putBytes(char tag, ByteBuffer bytes) {
        putHead(tag, bytes.remaining());
        (data = withRoom(data, bytes.remaining())).put(bytes);
    }

    static void putText(char[] units) {
        putHead('w', 2 * units.length);
        (data = withRoom(data, 2 * units.length)).asCharBuffer().put(units);
        data.position(data.position() + 2 * units.length);
    }

    static void putItems(char tag, Iterator<?> items, int depth) throws Throwable {
        int place = heads.position(), count = 0;
        putHead(tag, 0);
        for (; items.hasNext(); count++) put(items.next(), depth + 1);
        heads.putInt(place, count << 8 | tag);
    }

    static void put(Object value, int depth) throws Throwable {
        if (value instanceof CharSequence) putText(value.toString().toCharArray());
        else if (value == null) putHead('n', 0);
        else if (value instanceof char[]) putText((char[]) value);
        else if (value instanceof byte[]) putBytes('b', ByteBuffer.wrap((byte[]) value));
        else if (value instanceof ByteBuffer) putBytes('b', ((ByteBuffer) value).slice());
        else if (depth > 6) putBytes('o', UTF_8.encode(value.getClass().getName()));
        else if (value instanceof Optional) put(((Optional<?>) value).orElse(null), depth);
        else if (value instanceof Future) put(((Future<?>) value).get(), depth);
        else if (value instanceof Map) putItems('m', ((Map<?, ?>) value).entrySet().iterator(), depth);
        else if (value instanceof Iterable) putItems('l', ((Iterable<?>) value).iterator(), depth);
        else if (value instanceof Iterator) putItems('l', (Iterator<?>) value, depth);
        else if (value instanceof BaseStream) putItems('l', ((BaseStream<?, ?>) value).iterator(), depth);
        else if (value instanceof Object[]) put(Arrays.asList((Object[]) value), depth);
        else if (value instanceof Map.Entry) {
            var pair = (Map.Entry<?, ?>) value;
            put(Arrays.asList(pair.getKey(), pair.getValue()), depth);
        } else putByGetters(value, depth);
    }

    /** The getters that make a library's own class a pair or a multimap. */
    static final ClassValue<List<java.lang.reflect.Method>> GETTERS = new ClassValue<>() {
        @Override
        protected List<java.lang.reflect.Method> computeValue(Class<?> type) {
            for (String names : List.of("getName getValue", "getKey getValue", "name value", "key value", "asMap")) {
                var getters = new ArrayList<java.lang.reflect.Method>();
                try {
                    for (String name : names.split(" ")) getters.add(type.getMethod(name));
                } catch (NoSuchMethodException absent) {
                    continue;
                }
                getters.forEach(java.lang.reflect.Method::trySetAccessible);
                return getters;
            }
            return List.of();
        }
    };

    static void putByGetters(Object value, int depth) throws Throwable {
        var parts = new ArrayList<Object>();
        for (var getter : GETTERS.get(value.getClass())) parts.add(getter.invoke(value));
        if (parts.isEmpty()) putBytes('o', UTF_8.encode(value.getClass().getName()));
        else put(parts.size() == 1 ? parts.get(0) : parts, depth + 1);
    }

    public static void main(String[] arguments) throws Throwable {
        var requests = new BufferedInputStream(new FileInputStream(FileDescriptor.in), 1 << 16);
        var replies = new FileOutputStream(FileDescriptor.out);
        // The function cannot read or print into the protocol.
        System.setIn(InputStream.nullInputStream());
        System.setOut(System.err);
        var subject = new Subject();
        var greeting = "pctcheck 1 " + (AS_BYTES ? "bytes" : "utf16") + " java ";
        replies.write(greeting.concat(System.getProperty("java.version")).concat("\n").getBytes(UTF_8));
        for (byte[] header; (header = requests.readNBytes(8)).length == 8; ) {
            asked = littleEndian(requests.readNBytes(4 * littleEndian(header).getInt(0)));
            inputs = littleEndian(requests.readNBytes(littleEndian(header).getInt(4)));
            heads.position(8);
            data.clear();
            while (asked.hasRemaining()) {
                int headsBefore = heads.position(), dataBefore = data.position();
                try {
                    put(subject.call(take()), 0);
                } catch (Throwable error) {
                    heads.position(headsBefore);
                    data.position(dataBefore);
                    var cause = error instanceof ExecutionException ? error.getCause() : error;
                    var text = cause.getClass().getSimpleName().concat(": ").concat(String.valueOf(cause.getMessage()));
                    putBytes('e', UTF_8.encode(text.substring(0, Math.min(300, text.length()))));
                }
            }
            heads.putInt(0, heads.position() / 4 - 2).putInt(4, data.position());
            replies.write(heads.array(), 0, heads.position());
            replies.write(data.array(), 0, data.position());
        }
    }
}
