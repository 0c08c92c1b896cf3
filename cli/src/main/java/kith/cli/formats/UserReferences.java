package kith.cli.formats;

import java.text.Normalizer;
import java.util.Optional;
import java.util.regex.Pattern;
import kith.cli.rows.InvalidRowException;
import kith.cli.rows.Row;

/** Parses the user references in an import file. */
final class UserReferences {
    private static final Pattern KITH_ID = Pattern.compile("[0-9a-f]{16}");

    /** Matches values such as 107.0, 1.38E+10, 1,684, 1.684, NaN and #N/A. */
    private static final Pattern SPREADSHEET_CORRUPTED_ID =
            Pattern.compile("\\d+\\.0+|\\d(\\.\\d+)?[eE]\\+\\d+|\\d\\.\\d+[eE]\\d+"
                    + "|\\d{1,3}([,'’\\h]\\d{3}){1,8}|[1-9]\\d{0,2}(\\.\\d{3}){1,2}|NaN|(?i:n/a)|"
                    + Row.SPREADSHEET_ERROR);

    /** Placeholders for a missing value, from SQL clients or manual editing. */
    private static final Pattern PLACEHOLDER = Pattern.compile("[\\p{Pd}?.]++|NULL|\\\\N");

    /** Includes the full-width digits that an input method can produce. */
    private static final Pattern DIGITS = Pattern.compile("[0-9０-９]+");

    private UserReferences() {}

    /** Returns the field's value if it has the format of a Kith id. */
    static Optional<String> readKithId(Row row, String fieldName) {
        return row.readText(fieldName).filter(KITH_ID.asMatchPredicate());
    }

    /**
     * Returns an external id or a username. Rejects a value such as 107.0, which would create a duplicate of user 107.
     */
    static Optional<String> readUserReference(Row row, String... fieldNames) {
        Optional<String> reference = row.readText(fieldNames)
                .map(text -> DIGITS.matcher(text).matches() ? Normalizer.normalize(text, Normalizer.Form.NFKC) : text);
        if (reference.filter(SPREADSHEET_CORRUPTED_ID.asMatchPredicate()).isPresent()) {
            throw new InvalidRowException("'" + reference.orElseThrow()
                    + "' looks like an id that a spreadsheet reformatted;" + " save the column as text");
        }
        if (reference.filter(PLACEHOLDER.asMatchPredicate()).isPresent()) {
            throw new InvalidRowException(
                    "'" + reference.orElseThrow() + "' is a placeholder, not a user id or a username");
        }
        return reference;
    }
}
