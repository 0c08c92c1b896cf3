package kith.cli.terminal;

import me.tongfei.progressbar.DelegatingProgressBarConsumer;
import me.tongfei.progressbar.ProgressBar;
import me.tongfei.progressbar.ProgressBarBuilder;
import me.tongfei.progressbar.ProgressBarStyle;

/**
 * A progress bar on standard error. An interactive terminal redraws one line; otherwise a line is printed every five
 * seconds.
 */
public final class ProgressReporter implements AutoCloseable {
    private static final int MAX_LINE_LENGTH = 79;

    private final Terminal terminal;
    private final ProgressBar progressBar;
    private volatile boolean hasStarted;
    private volatile String lastLoggedLine = "";

    public ProgressReporter(Terminal terminal, String taskName, long totalBytes) {
        this.terminal = terminal;
        this.progressBar = new ProgressBarBuilder()
                .setTaskName(taskName)
                .setInitialMax(totalBytes)
                .setUnit(" KiB", 1024)
                .setStyle(ProgressBarStyle.ASCII)
                .setUpdateIntervalMillis(terminal.isInteractive() ? 200 : 5_000)
                .setConsumer(new DelegatingProgressBarConsumer(this::renderLine, MAX_LINE_LENGTH))
                .build();
    }

    public void updateProgress(long processedBytes) {
        progressBar.stepTo(processedBytes);
        hasStarted = processedBytes > 0;
    }

    private void renderLine(String line) {
        if (terminal.isInteractive()) {
            terminal.updateStatusLine(line);
        } else if (hasStarted && !line.equals(lastLoggedLine)) {
            lastLoggedLine = line;
            terminal.printDiagnostic(line.strip());
        }
    }

    @Override
    public void close() {
        progressBar.close();
        terminal.updateStatusLine("");
    }
}
