package kith.cli.rows;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVRecord;

/** Column separators. If two have the same score for a file, the first declared is used. */
enum Separator {
    COMMA(','),
    TAB('\t'),
    SEMICOLON(';'),
    SPACE(' ');

    private final char character;

    Separator(char character) {
        this.character = character;
    }

    char getCharacter() {
        return character;
    }

    CSVFormat.Builder createFormatBuilder() {
        return CSVFormat.DEFAULT.builder().setDelimiter(character).setIgnoreSurroundingSpaces(true);
    }

    /** Returns the cells of {@code record} without trailing blank cells. Consecutive spaces count as one separator. */
    List<String> extractCells(CSVRecord record) {
        var cells = new ArrayList<>(record.toList());
        if (this == SPACE) {
            cells.removeIf(String::isEmpty);
        }
        while (!cells.isEmpty() && cells.getLast().isBlank()) {
            cells.removeLast();
        }
        return cells;
    }

    /** Returns the cells of {@code line}, or {@code line} as one cell if this separator does not apply. */
    List<String> splitLine(String line) {
        if (this == SPACE && line.strip().chars().anyMatch(c -> ",;\t".indexOf(c) >= 0)) {
            return List.of(line);
        }
        try (CSVParser parser = CSVParser.parse(line, createFormatBuilder().get())) {
            return parser.stream().findFirst().map(this::extractCells).orElse(List.of());
        } catch (IOException | UncheckedIOException _) {
            return List.of(line);
        }
    }
}
