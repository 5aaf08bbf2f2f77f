import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.CharBuffer;

/** The adapter for java.net. Its argument names the function. */
public class Adapter {
    static String call(String function, String x) {
        switch (function) {
            // FUNCTIONS
            default: throw new Error("there is no function named " + function);
        }
    }

    static ByteBuffer littleEndian(byte[] bytes) {
        return ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
    }

    /** Unlike a Charset, this keeps lone surrogates. */
    static byte[] codeUnits(String text) {
        byte[] bytes = new byte[2 * text.length()];
        littleEndian(bytes).asCharBuffer().put(text);
        return bytes;
    }

    public static void main(String[] arguments) throws IOException {
        System.out.print("pctcheck 1 utf16 java " + System.getProperty("java.version") + "\n");
        System.out.flush();
        for (byte[] header; (header = System.in.readNBytes(8)).length == 8; ) {
            int count = littleEndian(header).getInt(0), size = littleEndian(header).getInt(4);
            ByteBuffer asked = littleEndian(System.in.readNBytes(4 * count));
            CharBuffer inputs = littleEndian(System.in.readNBytes(size)).asCharBuffer();
            ByteBuffer heads = littleEndian(new byte[8 + 4 * count]).putInt(count).putInt(0);
            ByteArrayOutputStream data = new ByteArrayOutputStream();
            while (asked.hasRemaining()) {
                char[] x = new char[(asked.getInt() >>> 8) / 2];
                inputs.get(x);
                byte[] answer;
                char tag = 'w';
                try {
                    answer = codeUnits(call(arguments[0], new String(x)));
                } catch (RuntimeException error) {
                    answer = (error.getClass().getSimpleName() + ": " + error.getMessage()).getBytes(UTF_8);
                    tag = 'e';
                }
                heads.putInt(answer.length << 8 | tag);
                data.write(answer);
            }
            System.out.write(heads.putInt(4, data.size()).array());
            data.writeTo(System.out);
            System.out.flush();
        }
    }
}
