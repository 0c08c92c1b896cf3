package kith.account.identifier;

import com.ibm.icu.text.IDNA;
import com.ibm.icu.util.ICUInputTooLongException;
import java.util.Locale;
import java.util.regex.Pattern;
import kith.platform.validation.FieldParsers;
import kith.platform.validation.InvalidValueException;

/** Lower-cases an email address and converts a Unicode domain to Punycode. Dots and +tags are preserved. */
final class EmailNormalizer {
    // SES delivers only to ASCII local parts.
    private static final String ATOM_REGEX = "[A-Za-z0-9!#$%&'*+/=?^_`{|}~-]+";
    private static final Pattern LOCAL_PART_PATTERN = Pattern.compile(ATOM_REGEX + "(?:\\." + ATOM_REGEX + ")*");
    private static final String INVALID_DOMAIN_MESSAGE = "must have a valid domain after the @";
    private static final IDNA IDNA_CONVERTER =
            IDNA.getUTS46Instance(IDNA.NONTRANSITIONAL_TO_ASCII | IDNA.USE_STD3_RULES | IDNA.CHECK_BIDI);

    private EmailNormalizer() {}

    static String normalizeEmail(String text) {
        int atSignIndex = text.lastIndexOf('@');
        FieldParsers.requireValid(
                atSignIndex > 0
                        && atSignIndex <= 64
                        && LOCAL_PART_PATTERN
                                .matcher(text.substring(0, atSignIndex))
                                .matches(),
                "must be an email address, with only ASCII before the @");
        var idnaInfo = new IDNA.Info();
        String domain;
        try {
            domain = IDNA_CONVERTER
                    .nameToASCII(text.substring(atSignIndex + 1), new StringBuilder(), idnaInfo)
                    .toString();
        } catch (ICUInputTooLongException e) {
            throw new InvalidValueException(INVALID_DOMAIN_MESSAGE);
        }
        FieldParsers.requireValid(
                !idnaInfo.hasErrors()
                        && domain.contains(".")
                        && !domain.endsWith(".")
                        && atSignIndex + domain.length() < 254,
                INVALID_DOMAIN_MESSAGE);
        return text.substring(0, atSignIndex + 1).toLowerCase(Locale.ROOT) + domain;
    }
}
