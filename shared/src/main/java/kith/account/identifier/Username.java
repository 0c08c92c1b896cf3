package kith.account.identifier;

import com.ibm.icu.lang.UCharacter;
import com.ibm.icu.lang.UProperty;
import com.ibm.icu.lang.UScript;
import com.ibm.icu.text.Normalizer2;
import java.util.Set;
import java.util.regex.Pattern;
import kith.platform.id.UserId;
import kith.platform.validation.FieldParsers;

/** A username as entered, and the normalized key that determines uniqueness. */
public record Username(String displayName, String key) {
    private static final Pattern ALLOWED_PATTERN = Pattern.compile("(?:\\p{L}\\p{M}{0,4}|[\\p{Nd}_.＿．－-])+");
    private static final Set<Integer> CONFUSABLE_SCRIPTS = Set.of(UScript.LATIN, UScript.CYRILLIC, UScript.GREEK);

    /** Persian spelling puts a zero-width non-joiner between two letters of a word. The key omits it. */
    private static final Pattern PERSIAN_NON_JOINER =
            Pattern.compile("(?<=\\p{IsArabic}\\p{M}{0,4})\\x{200C}(?=\\p{IsArabic})");

    static Username parse(String text) {
        String displayName = Normalizer2.getNFCInstance().normalize(text);
        String visibleText = PERSIAN_NON_JOINER.matcher(displayName).replaceAll("");
        int length = displayName.codePointCount(0, displayName.length());
        FieldParsers.requireValid(length >= 2 && length <= 32, "must be 2 to 32 characters long");
        FieldParsers.requireValid(
                visibleText
                        .codePoints()
                        .noneMatch(codePoint ->
                                UCharacter.hasBinaryProperty(codePoint, UProperty.DEFAULT_IGNORABLE_CODE_POINT)),
                "must not contain invisible characters");
        String key = foldCase(displayName);
        FieldParsers.requireValid(
                ALLOWED_PATTERN.matcher(visibleText).matches()
                        && ALLOWED_PATTERN.matcher(key).matches(),
                "must contain only letters, digits, `_`, `.` and `-`");
        FieldParsers.requireValid(key.codePoints().anyMatch(Character::isLetter), "must contain at least one letter");
        FieldParsers.requireValid(
                key.codePoints()
                                .map(UScript::getScript)
                                .filter(CONFUSABLE_SCRIPTS::contains)
                                .distinct()
                                .count()
                        < 2,
                "must not mix Latin, Cyrillic and Greek letters");
        return new Username(displayName, TurkishFolding.foldKey(key));
    }

    static String foldCase(String text) {
        return Normalizer2.getNFKCCasefoldInstance().normalize(text);
    }

    /** Returns this username with a key that omits {@link TurkishFolding}. Format 1 stored every username that way. */
    public Username withUnfoldedKey() {
        return new Username(displayName, foldCase(displayName));
    }

    /** Used for an imported user that has no username. */
    public static Username generateDefaultUsername(UserId id) {
        return new Username("user_" + id, "user_" + id);
    }

    public Identifier toIdentifier() {
        return Identifier.Kind.USERNAME.of(key);
    }
}
