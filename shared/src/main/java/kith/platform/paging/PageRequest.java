package kith.platform.paging;

import java.util.Optional;
import java.util.function.Predicate;
import kith.platform.error.ApiException;
import kith.platform.error.ErrorCode;
import kith.platform.validation.FieldParser;
import kith.platform.validation.FieldParsers;
import kith.platform.validation.FieldReader;
import org.jspecify.annotations.Nullable;

/** The page size and cursor of a list request. */
public record PageRequest(int limit, @Nullable String cursor) {
    private static final FieldParser<Integer> LIMIT_PARSER = FieldParsers.createIntegerStringParser(1, 100);

    public static PageRequest from(FieldReader query) {
        return new PageRequest(
                readLimit(query),
                query.readOptional("cursor", FieldParsers.STRING).orElse(null));
    }

    public static int readLimit(FieldReader query) {
        return query.readOptional("limit", LIMIT_PARSER).orElse(20);
    }

    /** Returns the cursor, if present. Throws 400 if it fails {@code isValidCursor}. */
    public Optional<String> getValidatedCursor(Predicate<String> isValidCursor) {
        if (cursor != null && !isValidCursor.test(cursor)) {
            throw createInvalidCursorException();
        }
        return Optional.ofNullable(cursor);
    }

    public static ApiException createInvalidCursorException() {
        return ErrorCode.INVALID_CURSOR.createException("Pass `next` from the previous page as the cursor, unchanged.");
    }
}
