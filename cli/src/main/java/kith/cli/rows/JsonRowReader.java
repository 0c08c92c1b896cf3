package kith.cli.rows;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.Reader;
import kith.cli.api.Json;
import org.apache.commons.io.IOUtils;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.exc.StreamConstraintsException;
import tools.jackson.core.exc.StreamReadException;

/** Reads JSON Lines, an array of objects, or a document with a {@code users} array, one row at a time. */
record JsonRowReader(RowFile file, RowHandler rowHandler) {
    static boolean isJson(RowFile file) throws IOException {
        try (BufferedReader reader = file.openReader()) {
            int firstCharacter = reader.read();
            while (Character.isWhitespace(firstCharacter)) {
                firstCharacter = reader.read();
            }
            return firstCharacter == '{' || firstCharacter == '[';
        }
    }

    void readRows() throws IOException {
        if (isJsonLines()) {
            readJsonLines();
        } else {
            readDocument();
        }
    }

    /** Inspects tokens rather than lines, because a minified document is one line of unbounded length. */
    private boolean isJsonLines() throws IOException {
        try (JsonParser parser = Json.MAPPER.createParser(file.openReader())) {
            if (parser.nextToken() != JsonToken.START_OBJECT) {
                return false;
            }
            long firstLineNumber = getLineNumber(parser);
            try {
                while (parser.nextToken() == JsonToken.PROPERTY_NAME) {
                    if (getLineNumber(parser) > firstLineNumber || advanceAndCheckUsersArray(parser)) {
                        return false;
                    }
                    parser.skipChildren();
                }
                return getLineNumber(parser) == firstLineNumber;
            } catch (StreamReadException | StreamConstraintsException _) {
                return true; // The malformed first line is then rejected as an invalid row.
            }
        }
    }

    private void readJsonLines() throws IOException {
        try (var recordReader = new RecordReader(file.openReader())) {
            for (var record = recordReader.readLine(); record != null; record = recordReader.readLine()) {
                if (record.oversized()) {
                    rowHandler.handleInvalidRow(record.lineNumber(), RecordReader.OVERSIZED_MESSAGE);
                } else if (!record.text().isBlank()) {
                    parseRow(record.lineNumber(), record.text());
                }
            }
        }
    }

    private void readDocument() throws IOException {
        try (JsonParser parser = Json.MAPPER.createParser(file.openReader());
                Reader rowReader = file.openReader()) {
            try {
                var scanner = new DocumentScanner(parser, rowReader);
                while (parser.nextToken() != null) {
                    readValue(scanner, true);
                }
            } catch (StreamReadException | StreamConstraintsException e) {
                var location = parser.currentLocation();
                String cause = e instanceof StreamConstraintsException
                        ? "a JSON number, name or nesting depth exceeds its limit"
                        : "malformed JSON";
                throw file.createFileException(
                        cause + " at line " + location.getLineNr() + ", column " + location.getColumnNr());
            }
        }
    }

    private void readValue(DocumentScanner scanner, boolean isTopLevel) throws IOException {
        JsonParser parser = scanner.parser;
        if (parser.isExpectedStartObjectToken()) {
            readObject(scanner, isTopLevel);
        } else if (isTopLevel && parser.isExpectedStartArrayToken()) {
            readArray(scanner);
        } else {
            rowHandler.handleInvalidRow(getLineNumber(parser), "not a JSON object");
            parser.skipChildren();
        }
    }

    private void readArray(DocumentScanner scanner) throws IOException {
        while (scanner.parser.nextToken() != JsonToken.END_ARRAY) {
            readValue(scanner, false);
        }
    }

    private void readObject(DocumentScanner scanner, boolean isTopLevel) throws IOException {
        JsonParser parser = scanner.parser;
        long lineNumber = getLineNumber(parser);
        long startOffset = parser.currentLocation().getCharOffset() - 1;
        boolean isWrapperObject = false;
        while (parser.nextToken() == JsonToken.PROPERTY_NAME) {
            if (!advanceAndCheckUsersArray(parser)) {
                parser.skipChildren();
            } else if (isTopLevel) {
                isWrapperObject = true;
                readArray(scanner);
            } else {
                throw file.createFileException(
                        "contains a list of realms; export only the one to import, with --realm");
            }
        }
        if (isWrapperObject) {
            return;
        }
        long length = parser.currentLocation().getCharOffset() - startOffset;
        if (length > RecordReader.MAX_LENGTH) {
            rowHandler.handleInvalidRow(lineNumber, RecordReader.OVERSIZED_MESSAGE);
        } else {
            parseRow(lineNumber, scanner.readText(startOffset, (int) length));
        }
    }

    private void parseRow(long lineNumber, String text) {
        Json.parseObject(text)
                .ifPresentOrElse(
                        object -> rowHandler.handleRow(lineNumber, new Row(object)),
                        () -> rowHandler.handleInvalidRow(lineNumber, "not a JSON object"));
    }

    /**
     * Advances {@code parser} from a field name to its value, and returns whether that value is the {@code users}
     * array.
     */
    private static boolean advanceAndCheckUsersArray(JsonParser parser) {
        return parser.nextToken() == JsonToken.START_ARRAY && "users".equalsIgnoreCase(parser.currentName());
    }

    private static long getLineNumber(JsonParser parser) {
        return parser.currentTokenLocation().getLineNr();
    }

    /**
     * Two positions in one document. {@code parser} measures each row by skipping its values, which buffers no string.
     * {@code rowReader} follows it, and reads only the rows that are within the length limit.
     */
    private static final class DocumentScanner {
        private final JsonParser parser;
        private final Reader rowReader;
        private long rowReaderOffset;

        DocumentScanner(JsonParser parser, Reader rowReader) {
            this.parser = parser;
            this.rowReader = rowReader;
        }

        String readText(long offset, int length) throws IOException {
            char[] text = new char[length];
            IOUtils.skipFully(rowReader, offset - rowReaderOffset);
            IOUtils.readFully(rowReader, text);
            rowReaderOffset = offset + length;
            return new String(text);
        }
    }
}
