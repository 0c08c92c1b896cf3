package kith.cli.terminal;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.Console;
import java.io.PrintWriter;
import java.io.Writer;
import java.util.HexFormat;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Writes results to standard output and diagnostics to standard error.
 *
 * @param lineReader reads one line of user input; {@code null} if the terminal is not interactive
 */
public record Terminal(
        PrintWriter out, PrintWriter err, @Nullable Supplier<String> lineReader) {
    /** Control characters, line separators and bidirectional formatting characters. */
    private static final Pattern UNSAFE_CHARACTERS = Pattern.compile("[\\p{Cc}\\x{2028}-\\x{202E}\\x{2066}-\\x{2069}]");

    private static final String CLEAR_LINE = "\r\033[K";

    public static Terminal createSystemTerminal() {
        var out = new PrintWriter(System.out, true, UTF_8);
        var err = new PrintWriter(System.err, true, UTF_8);
        return Optional.ofNullable(System.console())
                .filter(Console::isTerminal)
                .map(console -> new Terminal(out, err, () -> String.valueOf(console.readLine())))
                .orElseGet(() -> new Terminal(out, err, null));
    }

    public boolean isInteractive() {
        return lineReader != null;
    }

    public void printOutput(String line) {
        updateStatusLine("");
        out.println(escapeUnsafeCharacters(line));
    }

    /** As {@link #printOutput}, for a line that may not fit in memory. Closing the writer ends the line. */
    public Writer openOutputLine() {
        updateStatusLine("");
        return new Writer() {
            @Override
            public void write(char[] characters, int offset, int length) {
                out.print(escapeUnsafeCharacters(new String(characters, offset, length)));
            }

            @Override
            public void flush() {
                out.flush();
            }

            @Override
            public void close() {
                out.println();
            }
        };
    }

    public void printDiagnostic(String line) {
        updateStatusLine("");
        err.println(escapeUnsafeCharacters(line));
    }

    /** Overwrites the status line on standard error. Does nothing if the terminal is not interactive. */
    public void updateStatusLine(String line) {
        if (isInteractive()) {
            err.print(CLEAR_LINE + escapeUnsafeCharacters(line));
            err.flush();
        }
    }

    public boolean promptForConfirmation(String question) {
        updateStatusLine(question + " [y/N] ");
        return lineReader != null && lineReader.get().strip().matches("(?i)y|yes");
    }

    /** Uses JSON escape sequences, so that JSON output still parses to the same value. */
    private static String escapeUnsafeCharacters(String text) {
        return UNSAFE_CHARACTERS
                .matcher(text)
                .replaceAll(match -> Matcher.quoteReplacement(
                        "\\u" + HexFormat.of().toHexDigits(match.group().charAt(0))));
    }
}
