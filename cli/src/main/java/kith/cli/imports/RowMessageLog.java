package kith.cli.imports;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.Channels;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.Files;
import kith.cli.api.Json;
import kith.cli.terminal.CommandException;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonGenerator;
import tools.jackson.databind.JacksonSerializable;
import tools.jackson.databind.SerializationContext;
import tools.jackson.databind.jsontype.TypeSerializer;

/** The rejections or notes of one import. They can outgrow the heap, so they are spooled to a temporary file. */
final class RowMessageLog extends JacksonSerializable.Base implements AutoCloseable {
    private final String messageField;
    private final boolean retainsMessages;
    private @Nullable SeekableByteChannel spool;
    private long messageCount;

    /**
     * @param messageField the JSON field that contains each message
     * @param retainsMessages false if only the count is needed
     */
    RowMessageLog(String messageField, boolean retainsMessages) {
        this.messageField = messageField;
        this.retainsMessages = retainsMessages;
    }

    void addMessage(long lineNumber, String message) {
        messageCount++;
        if (!retainsMessages) {
            return;
        }
        try {
            if (spool == null) {
                spool = Files.newByteChannel(
                        Files.createTempFile("kith-import", ".jsonl"), READ, WRITE, DELETE_ON_CLOSE);
            }
            String entry = Json.createObject().put("line", lineNumber).put(messageField, message) + "\n";
            Channels.newOutputStream(spool).write(entry.getBytes(UTF_8));
        } catch (IOException e) {
            throw CommandException.createInputError(
                    "cannot write the --json report to a temporary file: " + e.getMessage());
        }
    }

    long getMessageCount() {
        return messageCount;
    }

    @Override
    public void serialize(JsonGenerator generator, SerializationContext provider) {
        generator.writeStartArray();
        if (spool != null) {
            try {
                var entries = new BufferedReader(Channels.newReader(spool.position(0), UTF_8));
                for (String entry = entries.readLine(); entry != null; entry = entries.readLine()) {
                    generator.writeRawValue(entry);
                }
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
        generator.writeEndArray();
    }

    @Override
    public void serializeWithType(
            JsonGenerator generator, SerializationContext provider, TypeSerializer typeSerializer) {
        serialize(generator, provider);
    }

    @Override
    public void close() {
        IOUtils.closeQuietly(spool);
    }
}
