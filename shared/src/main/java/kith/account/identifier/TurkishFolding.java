package kith.account.identifier;

import com.google.common.base.CharMatcher;
import java.util.List;
import java.util.stream.Stream;

/**
 * Turkish pairs I with ı and İ with i, while Unicode's default case folding pairs I with i. A username's key treats all
 * four as one letter. An account that was created without this folding can still have an unfolded key.
 */
final class TurkishFolding {
    /** The default case folding of I, ı and İ. The longest comes first. */
    private static final List<String> I_FORMS = List.of("i\u0307", "ı", "i");

    private TurkishFolding() {}

    static String foldKey(String key) {
        return key.replace('ı', 'i').replace("i\u0307", "i");
    }

    /** Returns {@code key}, its folded form, and the unfolded keys of the same name in Turkish lower or title case. */
    static List<String> listVariants(String key) {
        if (CharMatcher.ascii().matchesAllOf(key)) {
            return List.of(key);
        }
        String foldedKey = foldKey(key);
        Stream<String> caseVariants =
                Stream.of(key, foldedKey.replace('i', 'ı')).flatMap(TurkishFolding::streamInitialForms);
        return Stream.concat(Stream.of(key, foldedKey), caseVariants).distinct().toList();
    }

    private static Stream<String> streamInitialForms(String key) {
        return I_FORMS.stream()
                .filter(key::startsWith)
                .findFirst()
                .map(initial -> I_FORMS.stream().map(form -> form + key.substring(initial.length())))
                .orElseGet(() -> Stream.of(key));
    }
}
