// A student's first client, which sends NAME and prints the reply's text.
// Arguments: the port, the name or code, and "writeInt" for the commonest mistake in framing.

import java.io.*;
import java.net.Socket;
import java.nio.charset.StandardCharsets;

public class StudentClient {
    public static void main(String[] arguments) throws IOException {
        byte[] name = arguments[1].getBytes(StandardCharsets.UTF_8);
        ByteArrayOutputStream request = new ByteArrayOutputStream();
        request.write(new byte[] {0x08, 0, 0x12, (byte) name.length});
        request.write(name);
        try (Socket socket = new Socket("127.0.0.1", Integer.parseInt(arguments[0]))) {
            DataOutputStream out = new DataOutputStream(socket.getOutputStream());
            if (arguments[2].equals("writeInt")) out.writeInt(request.size());
            else out.write(request.size());
            request.writeTo(out);
            InputStream in = socket.getInputStream();
            int length = in.read();
            if (length >= 0x80) length = length & 0x7f | in.read() << 7;
            System.out.write(in.readNBytes(length));
            System.out.flush();
        }
    }
}
