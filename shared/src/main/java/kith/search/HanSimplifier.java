package kith.search;

import com.ibm.icu.text.Transliterator;
import java.util.HashMap;
import java.util.Map;

/**
 * Maps Traditional Chinese characters to Simplified ones, with ICU's data. The mapping ignores context, so a substring of
 * a text maps to a substring of the mapped text. It is a separate class so that only Han text loads the transliterator.
 */
final class HanSimplifier {
    private static final Map<Integer, Integer> SIMPLIFIED_BY_TRADITIONAL = loadMapping();

    private HanSimplifier() {}

    static int simplifyCodePoint(int codePoint) {
        Integer simplified = SIMPLIFIED_BY_TRADITIONAL.get(codePoint);
        return simplified == null ? codePoint : simplified;
    }

    private static Map<Integer, Integer> loadMapping() {
        var transliterator = Transliterator.getInstance("Traditional-Simplified");
        Map<Integer, Integer> directMapping = new HashMap<>();
        for (String character : transliterator.getSourceSet()) {
            directMapping.put(
                    character.codePointAt(0),
                    transliterator.transliterate(character).codePointAt(0));
        }
        // ICU maps U+82CE and U+82E7 to each other. The lower code point represents such a cycle.
        Map<Integer, Integer> mapping = new HashMap<>();
        directMapping.forEach(
                (source, target) -> mapping.put(source, Math.min(target, directMapping.getOrDefault(target, target))));
        return mapping;
    }
}
