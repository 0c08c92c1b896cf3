package kith.importexport;

import static java.util.stream.Collectors.joining;

import java.math.BigDecimal;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/** Generates text and JSON from a seed, biased towards values that parsers trim, reinterpret or fail to encode. */
final class InputGenerator {
    private static final JsonNodeFactory NODES = JsonNodeFactory.instance;

    private static final List<String> EDGE_CASES = List.of(
            "",
            " ",
            " x ",
            "\u00a0",
            "\u3000",
            "\ufeff",
            "\u200b",
            "\u2028",
            "\u202e",
            "\uffff",
            "\"",
            "\\",
            "\\N",
            "\\u0041",
            ",",
            ";",
            "#",
            "%",
            "+",
            "null",
            "NULL",
            "true",
            "NaN",
            "#N/A",
            "107.0",
            "1.38E+10",
            "007",
            "１０７",
            "=1+1",
            "{}",
            "[1]",
            "a@example.com",
            "+14155550143",
            "2024-01-31",
            "e\u0301",
            "İß",
            "ﷺ",
            "㌖",
            "👩🏽‍💻",
            "C++");

    /** ASCII, Latin, combining marks, Hebrew and Arabic, Thai, symbols, Han, emoji, and all planes. */
    private static final int[][] CODE_POINT_RANGES = {
        {0x20, 0x7f},
        {0xa0, 0x250},
        {0x300, 0x370},
        {0x590, 0x700},
        {0xe00, 0xe80},
        {0x2000, 0x3400},
        {0x4e00, 0xd800},
        {0x1f300, 0x1fb00},
        {0xe000, 0x110000}
    };

    private final Random random;

    InputGenerator(long seed) {
        random = new Random(seed);
    }

    /** Returns at most {@code maxLength} code points, without control characters. */
    String generateLine(int maxLength) {
        return generateString(maxLength, List.of(" "));
    }

    String generateText(int maxLength) {
        return generateString(maxLength, List.of(" ", "\n", "\r", "\r\n", "\t"));
    }

    String generateUsername() {
        return selectElement(List.of("a", "İ", "ß", "Ａ", "猫", "ع", "e\u0301", "ǅ", "𠮷"))
                + selectElement(List.of("", "_", ".", "-", "．"))
                + random.nextInt(1_000_000);
    }

    /** A merge patch deletes the keys whose value is null, so it needs {@code allowsNull} to be false. */
    ObjectNode generateObject(int maxDepth, boolean allowsNull) {
        ObjectNode object = NODES.objectNode();
        for (int remaining = random.nextInt(5); remaining > 0; remaining--) {
            object.set(generateJsonString(), generateValue(maxDepth - 1, allowsNull));
        }
        return object;
    }

    JsonNode generateValue(int maxDepth, boolean allowsNull) {
        return switch (random.nextInt(maxDepth > 0 ? 9 : 5)) {
            case 0 -> allowsNull && random.nextBoolean() ? NODES.nullNode() : NODES.booleanNode(random.nextBoolean());
            case 1, 2 -> NODES.numberNode(generateNumber());
            case 3, 4 -> NODES.textNode(generateJsonString());
            case 5, 6 -> generateArray(maxDepth);
            default -> generateObject(maxDepth, allowsNull);
        };
    }

    private ArrayNode generateArray(int maxDepth) {
        return NODES.arrayNode()
                .addAll(Stream.generate(() -> generateValue(maxDepth - 1, true))
                        .limit(random.nextInt(4))
                        .toList());
    }

    private BigDecimal generateNumber() {
        String digits = random.ints(selectElement(List.of(1, 2, 3, 10, 17, 20, 40, 600, 985)), 0, 10)
                .mapToObj(Integer::toString)
                .collect(joining());
        int scale = selectElement(List.of(0, 0, 1, 2, 7, -1, -5, 400, -400, 2_000_000_000, -2_000_000_000));
        return new BigDecimal((random.nextBoolean() ? "-" : "") + digits + "e" + -scale);
    }

    private String generateJsonString() {
        return generateString(20, List.of("\0", "\u001b", "\u007f", "\u0085", "\n"));
    }

    private String generateString(int maxLength, List<String> separators) {
        if (random.nextInt(3) == 0) {
            return truncateString(selectElement(EDGE_CASES), maxLength);
        }
        int length = random.nextInt(8) == 0 ? maxLength : random.nextInt(Math.min(maxLength, 30) + 1);
        var text = new StringBuilder();
        while (text.length() < 2 * length) {
            switch (random.nextInt(4)) {
                case 0 -> text.append(selectElement(EDGE_CASES));
                case 1 -> text.append(selectElement(separators));
                default -> generateCodePoints().forEach(text::appendCodePoint);
            }
        }
        return truncateString(text.toString(), length);
    }

    private IntStream generateCodePoints() {
        int[] range = CODE_POINT_RANGES[random.nextInt(CODE_POINT_RANGES.length)];
        return random.ints(random.nextInt(1, 6), range[0], range[1]);
    }

    private static String truncateString(String text, int maxLength) {
        return text.codePoints().limit(maxLength).mapToObj(Character::toString).collect(joining());
    }

    private <T> T selectElement(List<T> elements) {
        return elements.get(random.nextInt(elements.size()));
    }
}
