package kith.cli.rows;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicLong;
import kith.cli.terminal.CommandException;
import org.apache.commons.io.input.BOMInputStream;
import org.apache.commons.io.input.BoundedInputStream;
import tools.jackson.core.exc.JacksonIOException;

/** A UTF-8 file of JSON or delimited rows. It is streamed, so memory use is independent of file size. */
public final class RowFile {
    private final Path path;
    private final long sizeBytes;
    private long bytesRead;

    public RowFile(Path path) {
        this.path = path;
        try {
            this.sizeBytes = Files.size(path);
        } catch (IOException e) {
            throw CommandException.createFileError(path, e);
        }
        // Layout detection reads the start of the file twice, which a pipe does not support.
        if (!Files.isRegularFile(path)) {
            throw CommandException.createInputError(path + ": not a regular file");
        }
    }

    public Path getPath() {
        return path;
    }

    public long getSizeBytes() {
        return sizeBytes;
    }

    public long getBytesRead() {
        return bytesRead;
    }

    /**
     * Passes every row to {@code rowHandler}. {@code providedColumnNames} is empty unless the user named the columns of
     * a table without a header.
     */
    public void readRows(ColumnSchema schema, List<String> providedColumnNames, RowHandler rowHandler) {
        try {
            if (JsonRowReader.isJson(this)) {
                new JsonRowReader(this, rowHandler).readRows();
            } else {
                TableLayout layout = TableLayout.detectLayout(this, schema, providedColumnNames);
                List<String> keys = layout.columnNames().stream()
                        .map(Row::normalizeFieldName)
                        .toList();
                new DelimitedRowReader(this, layout, schema.usesBackslashEscapes(keys), rowHandler).readRows();
            }
        } catch (IOException e) {
            throw translateIoException(e);
        } catch (JacksonIOException e) {
            throw translateIoException(Objects.requireNonNull(e.getCause()));
        } catch (UncheckedIOException e) {
            throw translateIoException(Objects.requireNonNull(e.getCause()));
        }
    }

    BufferedReader openReader() throws IOException {
        var byteCount = new AtomicLong();
        InputStream countingStream = BoundedInputStream.builder()
                .setPath(path)
                .setAfterRead(bytes -> bytesRead = byteCount.addAndGet(Math.max(bytes, 0)))
                .get();
        bytesRead = 0;
        InputStream bytes =
                BOMInputStream.builder().setInputStream(countingStream).get();
        return new BufferedReader(new InputStreamReader(bytes, UTF_8.newDecoder()));
    }

    CommandException createFileException(String reason) {
        return CommandException.createInputError(path + ": " + reason);
    }

    private CommandException translateIoException(IOException cause) {
        return cause instanceof CharacterCodingException
                ? createFileException("not UTF-8 text; save it as UTF-8 (in a spreadsheet, \"CSV UTF-8\")")
                : CommandException.createFileError(path, cause);
    }
}
