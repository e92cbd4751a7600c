import buffers.RequestProtos.Request;
import buffers.ResponseProtos.Entry;
import buffers.ResponseProtos.Response;
import buffers.ResponseProtos.Response.ResponseType;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** A sound server, as a good student might write it. */
public class Server extends Thread {
    static final String SHIPS = "xxxx..." + "......." + "..x...." + "..x..x." + "..x..x." + "......." + "xxx....";
    static final Path WINS = Path.of("wins.txt");
    static final Set<Server> team = new HashSet<>();
    static final Map<String, Integer> wins = new TreeMap<>();
    static char[] board;

    final Socket socket;
    String name = "";

    Server(Socket socket) {
        this.socket = socket;
    }

    public static void main(String[] args) throws IOException {
        for (String winner : Files.exists(WINS) ? Files.readAllLines(WINS) : List.<String>of()) {
            wins.merge(winner, 1, Integer::sum);
        }
        var listener = new ServerSocket(Integer.parseInt(args[0]), 50, InetAddress.getLoopbackAddress());
        while (true) {
            new Server(listener.accept()).start();
        }
    }

    @Override
    public void run() {
        try (socket) {
            for (Request request; (request = Request.parseDelimitedFrom(socket.getInputStream())) != null; ) {
                synchronized (team) {
                    answer(request);
                }
            }
        } catch (IOException gone) {
            System.out.println(name + " has gone.");
        }
        synchronized (team) {
            team.remove(this);
        }
    }

    void answer(Request request) throws IOException {
        switch (request.getOperationType()) {
            case NAME -> {
                name = request.getName();
                append(Path.of("logs.txt"), name);
                send(reply(ResponseType.GREETING).setMessage("Hello " + name));
            }
            case LEADER -> {
                var leaders = reply(ResponseType.LEADER);
                wins.forEach((who, count) -> leaders.addLeader(Entry.newBuilder().setName(who).setWins(count)));
                send(leaders);
            }
            case NEW -> {
                board = board == null ? "X".repeat(49).toCharArray() : board;
                team.add(this);
                send(task());
            }
            case ROWCOL -> fire(request.getRow(), request.getColumn());
            case QUIT -> {
                send(reply(ResponseType.BYE).setMessage("Goodbye."));
                socket.close();
            }
        }
    }

    void fire(int row, int column) throws IOException {
        if (!team.contains(this) || row < 0 || row > 6 || column < 0 || column > 6) {
            send(reply(ResponseType.ERROR).setMessage("You cannot fire there."));
            return;
        }
        int cell = 7 * row + column;
        boolean hit = board[cell] == 'X' && SHIPS.charAt(cell) == 'x';
        board[cell] = SHIPS.charAt(cell) == 'x' ? 'x' : ' ';
        if (new String(board).chars().filter(mark -> mark == 'x').count() < 12) {
            team.forEach(player -> player.send(player == this ? task().setHit(hit) : task()));
            return;
        }
        for (String winner : new HashSet<>(team.stream().map(player -> player.name).toList())) {
            wins.merge(winner, 1, Integer::sum);
            append(WINS, winner);
        }
        team.forEach(player -> player.send(task().setResponseType(ResponseType.WON)));
        team.clear();
        board = null;
    }

    void send(Response.Builder response) {
        try {
            response.build().writeDelimitedTo(socket.getOutputStream());
        } catch (IOException gone) {
            System.out.println(name + " cannot be reached.");
        }
    }

    static Response.Builder reply(ResponseType type) {
        return Response.newBuilder().setResponseType(type);
    }

    static Response.Builder task() {
        String image = new String(board).replaceAll(".{7}", "$0\n");
        return reply(ResponseType.TASK).setTask("Select a row and a column.").setImage(image);
    }

    static void append(Path file, String line) throws IOException {
        Files.writeString(file, line + "\n", StandardOpenOption.CREATE, StandardOpenOption.APPEND);
    }
}
