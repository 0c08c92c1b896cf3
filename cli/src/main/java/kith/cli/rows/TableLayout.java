package kith.cli.rows;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * The layout of a delimited file, detected from its first lines.
 *
 * @param preambleLineCount the number of lines before the first data row
 * @param titleLineNumbers the preamble lines that are not the header, a comment or empty
 */
record TableLayout(
        Separator separator,
        List<String> columnNames,
        int preambleLineCount,
        List<Integer> titleLineNumbers,
        boolean allowsComments) {
    private static final int MAX_SAMPLE_LINE_COUNT = 30;

    private record SampleLine(int number, String text) {}

    private record ScoredLayout(int score, TableLayout layout) {}

    static TableLayout detectLayout(RowFile file, ColumnSchema schema, List<String> providedColumnNames)
            throws IOException {
        List<SampleLine> sampleLines = readSampleLines(file);
        if (sampleLines.isEmpty()) {
            return new TableLayout(Separator.COMMA, List.of(), 0, List.of(), true);
        }
        Function<List<String>, List<String>> columnNameResolver = providedColumnNames.isEmpty()
                ? schema::inferColumnNames
                : cells -> cells.size() > 1 || providedColumnNames.size() == 1 ? providedColumnNames : List.of();
        List<SampleLine> headerCandidates = providedColumnNames.isEmpty() ? sampleLines : List.of();
        Function<Separator, Stream<ScoredLayout>> layoutsWithHeader = separator -> headerCandidates.stream()
                .flatMap(line -> scoreLayoutWithHeader(line, sampleLines, separator, schema).stream());
        Function<Separator, Stream<ScoredLayout>> layoutsWithoutHeader =
                separator -> scoreLayoutWithoutHeader(sampleLines, separator, schema, columnNameResolver).stream();
        TableLayout layout = selectBestLayout(schema, layoutsWithHeader)
                .or(() -> selectBestLayout(schema, layoutsWithoutHeader))
                .orElseThrow(() ->
                        file.createFileException("not JSON, which must start with { or [, and not a table with known"
                                + " columns; add a header such as "
                                + schema.getExampleHeader() + ", or name the columns with --columns"));
        var seenKeys = new HashSet<String>();
        for (String name : layout.columnNames) {
            if (!Row.normalizeFieldName(name).isEmpty() && !seenKeys.add(Row.normalizeFieldName(name))) {
                throw file.createFileException("two columns are named '" + name + "'; rename or remove one");
            }
        }
        return layout;
    }

    private static List<SampleLine> readSampleLines(RowFile file) throws IOException {
        var sampleLines = new ArrayList<SampleLine>();
        try (var recordReader = new RecordReader(file.openReader())) {
            int sampleLength = 0;
            while (sampleLines.size() < MAX_SAMPLE_LINE_COUNT && sampleLength < RecordReader.MAX_LENGTH) {
                RecordReader.TextRecord line = recordReader.readLine();
                if (line == null) {
                    break;
                }
                if (!line.oversized() && !line.text().matches("(?s)[\\s,;]*|(?!" + Row.SPREADSHEET_ERROR + ")#.*")) {
                    sampleLines.add(new SampleLine(Math.toIntExact(line.lineNumber()), line.text()));
                    sampleLength += line.text().length();
                }
            }
        }
        return sampleLines;
    }

    private static Optional<TableLayout> selectBestLayout(
            ColumnSchema schema, Function<Separator, Stream<ScoredLayout>> layoutScorer) {
        return Stream.of(Separator.values())
                .filter(separator -> separator != Separator.SPACE || schema.isEdgeList())
                .flatMap(layoutScorer)
                .sorted(Comparator.comparingInt(ScoredLayout::score).reversed())
                .findFirst()
                .map(ScoredLayout::layout);
    }

    private static Optional<ScoredLayout> scoreLayoutWithHeader(
            SampleLine line, List<SampleLine> sampleLines, Separator separator, ColumnSchema schema) {
        List<String> columnNames = separator.splitLine(line.text);
        List<String> keys = columnNames.stream().map(Row::normalizeFieldName).toList();
        // With SPACE, only two keys are scored, so that a title such as "Follows from May to June" is not a header.
        int score = schema.countRecognizedColumns(
                separator == Separator.SPACE ? keys.stream().limit(2).toList() : keys);
        if (score == 0 || schema.isLikelyDataRow(keys, collectOtherLineKeys(line, sampleLines, separator))) {
            return Optional.empty();
        }
        List<Integer> titleLineNumbers = sampleLines.stream()
                .map(SampleLine::number)
                .filter(lineNumber -> lineNumber < line.number)
                .toList();
        return Optional.of(new ScoredLayout(
                score, new TableLayout(separator, columnNames, line.number, titleLineNumbers, schema.isEdgeList())));
    }

    private static List<String> collectOtherLineKeys(
            SampleLine line, List<SampleLine> sampleLines, Separator separator) {
        return sampleLines.stream()
                .filter(otherLine -> !otherLine.equals(line))
                .flatMap(otherLine -> separator.splitLine(otherLine.text).stream())
                .map(Row::normalizeFieldName)
                .toList();
    }

    private static Optional<ScoredLayout> scoreLayoutWithoutHeader(
            List<SampleLine> sampleLines,
            Separator separator,
            ColumnSchema schema,
            Function<List<String>, List<String>> columnNameResolver) {
        List<List<String>> rows =
                sampleLines.stream().map(line -> separator.splitLine(line.text)).toList();
        List<List<String>> matchedColumnNames = rows.stream()
                .map(columnNameResolver)
                .filter(columnNames -> !columnNames.isEmpty())
                .toList();
        if (matchedColumnNames.size() * 2 < rows.size()) {
            return Optional.empty();
        }
        // A title is a single cell above wider rows, or non-numeric text above a numeric table.
        List<List<String>> dataRows =
                rows.stream().dropWhile(cells -> countNumericCells(cells) == 0).toList();
        boolean isNumericTable = dataRows.size() > Math.max(2, rows.size() - dataRows.size())
                && dataRows.stream().allMatch(cells -> countNumericCells(cells) == cells.size());
        long titleLineCount = rows.stream()
                .takeWhile(cells -> countNumericCells(cells) == 0
                        && (isNumericTable
                                || (cells.size() == 1
                                        && matchedColumnNames.getFirst().size() > 1)))
                .count();
        List<Integer> titleLineNumbers = sampleLines.stream()
                .limit(titleLineCount)
                .map(SampleLine::number)
                .toList();
        int preambleLineCount = sampleLines.get((int) titleLineCount).number - 1;
        var layout = new TableLayout(
                separator, matchedColumnNames.getFirst(), preambleLineCount, titleLineNumbers, schema.isEdgeList());
        return Optional.of(new ScoredLayout(matchedColumnNames.size(), layout));
    }

    private static long countNumericCells(List<String> cells) {
        return cells.stream().filter(cell -> cell.matches("\\d+")).count();
    }
}
