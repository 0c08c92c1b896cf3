package kith.platform.paging;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Strings;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A cursor over several consecutive lists: the index of the current list, a dot, and the cursor within that list. */
public final class CompositeCursor {
    private static final Pattern CURSOR_PATTERN = Pattern.compile("(\\d{1,2})\\.(.*)");

    private CompositeCursor() {}

    public record Position(int listIndex, @Nullable String cursor, int listCount) {
        public @Nullable String buildNextCursor(@Nullable String nextListCursor) {
            if (nextListCursor != null) {
                return listIndex + "." + nextListCursor;
            }
            return listIndex + 1 < listCount ? (listIndex + 1) + "." : null;
        }
    }

    public static Position parsePosition(@Nullable String cursor, int listCount) {
        Matcher matcher = CURSOR_PATTERN.matcher(requireNonNullElse(cursor, "0."));
        if (!matcher.matches() || Integer.parseInt(matcher.group(1)) >= listCount) {
            throw PageRequest.createInvalidCursorException();
        }
        return new Position(Integer.parseInt(matcher.group(1)), Strings.emptyToNull(matcher.group(2)), listCount);
    }
}
