package kith.search;

import static java.util.Map.entry;

import com.ibm.icu.lang.UCharacter;
import com.ibm.icu.text.Normalizer2;
import com.ibm.icu.text.UnicodeSet;
import java.util.Map;

/**
 * Folds case, width, diacritics, digits and script variants, in time linear in the length of the text.
 *
 * <p>Unicode normalization is quadratic in the length of a combining sequence. This class therefore decomposes one code
 * point at a time, and composes at most {@link #MAX_COMBINING_LENGTH} combining characters at a time.
 */
final class TextNormalizer {
    /** Replaces each character that separates the segments of one word, such as an apostrophe. */
    static final char SEGMENT_SEPARATOR = '\'';

    static final char ZERO_WIDTH_JOINER = '\u200d';
    static final char KEYCAP = '\u20e3';

    /** Pictographs and regional indicators. U+24C2 is excluded because it is also a letter of the circled alphabet. */
    static final UnicodeSet EMOJI =
            new UnicodeSet("[[:Extended_Pictographic:][:Regional_Indicator:][\\u2120]-[\\u24c2]]").freeze();

    /** The characters that spell the region of a subdivision flag. */
    static final UnicodeSet EMOJI_TAGS = new UnicodeSet(0xe0020, 0xe007f).freeze();

    /** The limit of the Stream-Safe Text Format in UAX #15. */
    private static final int MAX_COMBINING_LENGTH = 30;

    /** Only the Arabic phrase ligatures exceed this. They stay one character, which bounds the output's length. */
    private static final int MAX_DECOMPOSITION_LENGTH = 7;

    private static final char ZERO_WIDTH_NON_JOINER = '\u200c';
    private static final Normalizer2 CASE_FOLDING = Normalizer2.getNFKCCasefoldInstance();
    private static final Normalizer2 COMPOSITION = Normalizer2.getNFCInstance();
    private static final UnicodeSet HAN = new UnicodeSet("[:Ideographic:]").freeze();
    private static final UnicodeSet ARABIC = new UnicodeSet("[:sc=Arab:]").freeze();
    private static final UnicodeSet HEBREW = new UnicodeSet("[:sc=Hebr:]").freeze();
    private static final UnicodeSet APOSTROPHES = new UnicodeSet("[`´‘’ʹʻʼʽ\\u05f3]").freeze();
    private static final UnicodeSet GERSHAYIM = new UnicodeSet("[\"“”\\u05f4]").freeze();

    /**
     * Generic diacritics, the optional vowel marks of Arabic and Hebrew, the tatweel, and skin tones. The marks of other
     * scripts are part of the spelling, and are retained.
     */
    private static final UnicodeSet IGNORED = new UnicodeSet("""
                    [\\u0300-\\u036f \\u1ab0-\\u1aff \\u1dc0-\\u1dff \\u20d0-\\u20ff \\ufe20-\\ufe2f
                     [[[:scx=Arab:][:scx=Hebr:]]&[:Mn:]] \\u0640 \\u06e5 \\u06e6 [:Emoji_Modifier:]]""").freeze();

    /** Letter variants that have no Unicode decomposition. */
    private static final Map<Integer, String> LETTER_VARIANTS = Map.ofEntries(
            entry((int) 'ø', "o"),
            entry((int) 'ł', "l"),
            entry((int) 'đ', "d"),
            entry((int) 'ı', "i"),
            entry((int) 'æ', "ae"),
            entry((int) 'œ', "oe"),
            entry(0x0671, "ا"), // alef wasla
            entry(0x0649, "ي"), // alef maksura
            entry(0x06cc, "ي"), // Farsi yeh
            entry(0x06d2, "ي"), // yeh barree
            entry(0x06a9, "ك"), // keheh
            entry(0x06aa, "ك"), // swash kaf
            entry(0x0629, "ه"), // teh marbuta
            entry(0x06c3, "ه"), // teh marbuta goal
            entry(0x06c1, "ه"), // heh goal
            entry(0x06be, "ه"), // heh doachashmee
            entry(0x06d5, "ه"), // ae
            entry(0x05da, "כ"), // final kaf
            entry(0x05dd, "מ"), // final mem
            entry(0x05df, "נ"), // final nun
            entry(0x05e3, "פ"), // final pe
            entry(0x05e5, "צ"), // final tsadi
            entry(0x05f0, "וו"), // Yiddish double vav
            entry(0x05f1, "וי"), // Yiddish vav yod
            entry(0x05f2, "יי")); // Yiddish double yod

    private TextNormalizer() {}

    static String normalizeText(String text) {
        var output = new StringBuilder(text.length());
        for (int index = 0; index < text.length(); ) {
            int codePoint = text.codePointAt(index);
            appendCodePoint(output, codePoint);
            index += Character.charCount(codePoint);
        }
        return composeText(output.toString());
    }

    private static void appendCodePoint(StringBuilder output, int codePoint) {
        int previous = output.isEmpty() ? ' ' : output.codePointBefore(output.length());
        if (APOSTROPHES.contains(codePoint)
                || (codePoint == ZERO_WIDTH_NON_JOINER && ARABIC.contains(previous))
                || (GERSHAYIM.contains(codePoint) && HEBREW.contains(previous))) {
            output.append(SEGMENT_SEPARATOR);
        } else if (codePoint < 0x80) {
            output.append(Character.toLowerCase((char) codePoint));
        } else if (codePoint == KEYCAP && "0123456789#*".indexOf(previous) >= 0) {
            output.insert(output.length() - 1, ' ').append(KEYCAP);
        } else if (EMOJI.contains(codePoint) || continuesEmoji(previous, codePoint)) {
            output.appendCodePoint(codePoint);
        } else {
            appendDecomposition(output, codePoint);
        }
    }

    private static boolean continuesEmoji(int previous, int codePoint) {
        return (codePoint == ZERO_WIDTH_JOINER || EMOJI_TAGS.contains(codePoint))
                && (EMOJI.contains(previous) || EMOJI_TAGS.contains(previous));
    }

    private static void appendDecomposition(StringBuilder output, int codePoint) {
        String decomposition = CASE_FOLDING.getDecomposition(codePoint);
        if (decomposition == null) {
            appendFolded(output, codePoint);
        } else if (decomposition.length() > MAX_DECOMPOSITION_LENGTH) {
            output.append(' ').appendCodePoint(codePoint).append(' ');
        } else {
            // A symbol that abbreviates a word, such as U+2116 for "No", must not merge with the adjacent word.
            boolean isAbbreviation = decomposition.length() > 1
                    && decomposition.charAt(decomposition.length() - 1) < 0x80
                    && !UCharacter.isLetter(codePoint);
            String padding = isAbbreviation ? " " : "";
            output.append(padding);
            for (int index = 0; index < decomposition.length(); ) {
                int component = decomposition.codePointAt(index);
                appendFolded(output, component);
                index += Character.charCount(component);
            }
            output.append(padding);
        }
    }

    private static void appendFolded(StringBuilder output, int codePoint) {
        if (IGNORED.contains(codePoint)) {
            return;
        }
        if (HAN.contains(codePoint)) {
            output.appendCodePoint(HanSimplifier.simplifyCodePoint(codePoint));
        } else if (UCharacter.isDigit(codePoint)) {
            output.append(UCharacter.digit(codePoint));
        } else if (APOSTROPHES.contains(codePoint)) {
            output.append(SEGMENT_SEPARATOR);
        } else if (LETTER_VARIANTS.containsKey(codePoint)) {
            output.append(LETTER_VARIANTS.get(codePoint));
        } else {
            output.appendCodePoint(codePoint);
        }
    }

    /** Applies NFC to {@code text} in chunks, each of which ends where a combining sequence reaches its limit. */
    private static String composeText(String text) {
        var output = new StringBuilder(text.length());
        int chunkStart = 0;
        int combiningLength = 0;
        for (int index = 0; index < text.length(); ) {
            int codePoint = text.codePointAt(index);
            combiningLength = COMPOSITION.hasBoundaryBefore(codePoint) ? 0 : combiningLength + 1;
            if (combiningLength > MAX_COMBINING_LENGTH) {
                output.append(COMPOSITION.normalize(text.substring(chunkStart, index)));
                chunkStart = index;
                combiningLength = 1;
            }
            index += Character.charCount(codePoint);
        }
        return output.append(COMPOSITION.normalize(text.substring(chunkStart))).toString();
    }
}
