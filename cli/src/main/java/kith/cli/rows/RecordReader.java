package kith.cli.rows;

import java.io.Closeable;
import java.io.IOException;
import java.io.Reader;
import org.jspecify.annotations.Nullable;

/**
 * Splits text into lines or CSV records, and buffers at most {@link #MAX_LENGTH} characters of each. Neither
 * {@code BufferedReader} nor Commons CSV can bound a record, or resume after an oversized one.
 */
final class RecordReader implements Closeable {
    static final int MAX_LENGTH = 2_000_000;
    static final String OVERSIZED_MESSAGE = "the row is longer than 2,000,000 characters";

    /**
     * @param lineNumber the number of the record's first line
     * @param text excludes the line terminator, and is truncated if {@code oversized}
     * @param unclosedQuote whether the input ended inside a quoted cell
     */
    record TextRecord(long lineNumber, String text, boolean oversized, boolean unclosedQuote) {}

    private final Reader reader;
    private final char[] buffer = new char[8192];
    private int bufferIndex;
    private int bufferLength;
    private long lineNumber = 1;

    RecordReader(Reader reader) {
        this.reader = reader;
    }

    /** Returns null at the end of the input. */
    @Nullable
    TextRecord readLine() throws IOException {
        return readRecord(null);
    }

    /** With a {@code separator}, a line break inside a quoted cell does not end the record. */
    @Nullable
    TextRecord readRecord(@Nullable Separator separator) throws IOException {
        if (peekCharacter() < 0) {
            return null;
        }
        long firstLineNumber = lineNumber;
        var text = new StringBuilder();
        boolean oversized = false;
        boolean inQuotes = false;
        boolean canOpenQuote = true;
        while (peekCharacter() >= 0) {
            char character = buffer[bufferIndex++];
            boolean endsLine = character == '\n' || (character == '\r' && peekCharacter() != '\n');
            if (endsLine) {
                lineNumber++;
            }
            if (!inQuotes && endsLine) {
                break;
            }
            if (!inQuotes && character == '\r') {
                continue;
            }
            if (separator != null && character == '"' && (inQuotes || canOpenQuote)) {
                // An escaped quote closes the cell and reopens it.
                inQuotes = !inQuotes;
                canOpenQuote = true;
            } else if (separator != null) {
                canOpenQuote =
                        character == separator.getCharacter() || (canOpenQuote && Character.isWhitespace(character));
            }
            if (text.length() < MAX_LENGTH) {
                text.append(character);
            } else {
                oversized = true;
            }
        }
        return new TextRecord(firstLineNumber, text.toString(), oversized, inQuotes);
    }

    /** Returns the next character without consuming it, or -1 at the end of the input. */
    int peekCharacter() throws IOException {
        if (bufferIndex == bufferLength) {
            bufferIndex = 0;
            bufferLength = Math.max(0, reader.read(buffer));
        }
        return bufferIndex < bufferLength ? buffer[bufferIndex] : -1;
    }

    @Override
    public void close() throws IOException {
        reader.close();
    }
}
