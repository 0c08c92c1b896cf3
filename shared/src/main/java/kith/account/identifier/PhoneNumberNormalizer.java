package kith.account.identifier;

import com.google.i18n.phonenumbers.NumberParseException;
import com.google.i18n.phonenumbers.PhoneNumberUtil;
import com.google.i18n.phonenumbers.Phonenumber.PhoneNumber;
import java.util.Optional;
import kith.platform.validation.FieldParsers;
import kith.platform.validation.InvalidValueException;
import org.jspecify.annotations.Nullable;

/**
 * Normalizes phone numbers to E.164. It is a separate class so that libphonenumber is loaded only when a number is
 * parsed.
 */
public final class PhoneNumberNormalizer {
    private static final String INVALID_NUMBER_MESSAGE = "must be a phone number, such as +8613800138000";

    private static final int MEXICO_COUNTRY_CODE = 52;
    private static final long TEN_DIGIT_MODULUS = 10_000_000_000L;

    private PhoneNumberNormalizer() {}

    static String normalizePhoneNumber(String text, @Nullable String defaultRegion) {
        FieldParsers.requireValid(text.codePoints().noneMatch(Character::isLetter), INVALID_NUMBER_MESSAGE);
        PhoneNumberUtil phoneNumberUtil = PhoneNumberUtil.getInstance();
        try {
            PhoneNumber number = phoneNumberUtil.parse(text, defaultRegion);
            // Mexico dropped the 1 before mobile numbers in 2019, but address books and exports still have it.
            if (number.getCountryCode() == MEXICO_COUNTRY_CODE && number.getNationalNumber() / TEN_DIGIT_MODULUS == 1) {
                number.setNationalNumber(number.getNationalNumber() % TEN_DIGIT_MODULUS);
            }
            FieldParsers.requireValid(
                    !number.hasExtension()
                            && phoneNumberUtil.isPossibleNumberWithReason(number)
                                    == PhoneNumberUtil.ValidationResult.IS_POSSIBLE,
                    INVALID_NUMBER_MESSAGE);
            return phoneNumberUtil.format(number, PhoneNumberUtil.PhoneNumberFormat.E164);
        } catch (NumberParseException e) {
            boolean isCountryCodeInvalid = e.getErrorType() == NumberParseException.ErrorType.INVALID_COUNTRY_CODE;
            throw new InvalidValueException(
                    isCountryCodeInvalid
                            ? "must start with + and a country code, such as +86"
                            : INVALID_NUMBER_MESSAGE);
        }
    }

    /** Returns the ISO 3166 code of {@code e164Number}, or empty if it belongs to no region. */
    public static Optional<String> findRegionCode(String e164Number) {
        PhoneNumberUtil phoneNumberUtil = PhoneNumberUtil.getInstance();
        try {
            return Optional.ofNullable(phoneNumberUtil.getRegionCodeForNumber(phoneNumberUtil.parse(e164Number, null)));
        } catch (NumberParseException e) {
            throw new IllegalArgumentException("e164Number is not in E.164 format", e);
        }
    }
}
