import buffers.RequestProtos.Request;
import buffers.RequestProtos.Request.OperationType;
import buffers.ResponseProtos.Response;
import java.io.IOException;
import java.net.Socket;
import java.util.Scanner;

/** A sound client, as a good student might write it. */
public class Client {
    static final String MENU = "1 leaderboard, 2 play, 3 quit";
    static volatile boolean playing;
    static Socket socket;

    public static void main(String[] args) {
        var keyboard = new Scanner(System.in);
        System.out.println("Your name?");
        String name = keyboard.nextLine();
        try {
            socket = new Socket(args[0], Integer.parseInt(args[1]));
            new Thread(Client::listen).start();
            send(request(OperationType.NAME).setName(name));
            while (keyboard.hasNextLine()) {
                obey(keyboard.nextLine().trim());
            }
        } catch (IOException gone) {
            leave("The server has gone.");
        }
    }

    static void obey(String line) throws IOException {
        if (line.equals(playing ? "exit" : "3")) {
            send(request(OperationType.QUIT));
        } else if (playing && line.matches("[a-g][0-6]")) {
            send(request(OperationType.ROWCOL).setRow(line.charAt(0) - 'a').setColumn(line.charAt(1) - '0'));
        } else if (!playing && line.matches("[12]")) {
            send(request(line.equals("1") ? OperationType.LEADER : OperationType.NEW));
        } else {
            System.out.println(playing ? "Type a cell, such as b0, or exit." : MENU);
        }
    }

    static void listen() {
        try {
            for (Response response; (response = Response.parseDelimitedFrom(socket.getInputStream())) != null; ) {
                switch (response.getResponseType()) {
                    case TASK -> playing = true;
                    case WON -> playing = false;
                    case BYE -> leave(response.getMessage());
                    default -> { }
                }
                response.getLeaderList().forEach(entry -> System.out.println(entry.getName() + " " + entry.getWins()));
                System.out.println(response.getMessage() + "\n" + response.getImage() + (playing ? "Your shot?" : MENU));
            }
        } catch (IOException gone) {
            System.out.println(gone.getMessage());
        }
        leave("The server has gone.");
    }

    static void leave(String words) {
        System.out.println(words);
        System.exit(0);
    }

    static Request.Builder request(OperationType type) {
        return Request.newBuilder().setOperationType(type);
    }

    static void send(Request.Builder request) throws IOException {
        request.build().writeDelimitedTo(socket.getOutputStream());
    }
}
