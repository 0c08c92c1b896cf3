package kith.support;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.UnaryOperator;

/** A TCP proxy on loopback that can drop or rewrite traffic and reset connections. */
public final class FaultInjectingProxy implements AutoCloseable {
    private final ServerSocket serverSocket = new ServerSocket(0, 200, InetAddress.getLoopbackAddress());
    private final Set<Socket> sourceSockets = ConcurrentHashMap.newKeySet();
    private final Set<Socket> blackholedSockets = ConcurrentHashMap.newKeySet();
    public volatile boolean dropsTraffic;
    public volatile UnaryOperator<String> trafficRewriter = text -> text;

    public FaultInjectingProxy(int targetPort) throws IOException {
        Thread.startVirtualThread(() -> {
            try {
                while (true) {
                    Socket clientSocket = serverSocket.accept();
                    try {
                        Socket upstreamSocket = new Socket(InetAddress.getLoopbackAddress(), targetPort);
                        startForwarding(clientSocket, upstreamSocket);
                        startForwarding(upstreamSocket, clientSocket);
                    } catch (IOException connectFailure) {
                        clientSocket.close();
                    }
                }
            } catch (IOException socketClosed) {
                // close() has closed the server socket.
            }
        });
    }

    public long countOpenConnections() {
        return sourceSockets.stream().filter(socket -> !socket.isClosed()).count() / 2;
    }

    public int getPort() {
        return serverSocket.getLocalPort();
    }

    /**
     * Drops all further traffic on the open connections without closing them, as happens to a suspended function. New
     * connections are unaffected.
     */
    public void blackholeOpenConnections() {
        blackholedSockets.addAll(sourceSockets);
    }

    /** Resumes forwarding, and closes the connections whose traffic was dropped. */
    public void restoreConnections() throws IOException {
        dropsTraffic = false;
        for (Socket socket : blackholedSockets) {
            socket.close();
        }
    }

    private void startForwarding(Socket source, Socket destination) throws IOException {
        sourceSockets.add(source);
        destination.setTcpNoDelay(true);
        Thread.startVirtualThread(() -> {
            try (source;
                    destination) {
                byte[] buffer = new byte[65536];
                for (int byteCount; (byteCount = source.getInputStream().read(buffer)) > 0; ) {
                    if (dropsTraffic) {
                        blackholedSockets.addAll(List.of(source, destination));
                    } else if (!blackholedSockets.contains(source)) {
                        destination
                                .getOutputStream()
                                .write(trafficRewriter
                                        .apply(new String(buffer, 0, byteCount, StandardCharsets.ISO_8859_1))
                                        .getBytes(StandardCharsets.ISO_8859_1));
                    }
                }
            } catch (IOException socketClosed) {
                // One peer closed the connection.
            }
        });
    }

    @Override
    public void close() throws IOException {
        serverSocket.close();
    }
}
