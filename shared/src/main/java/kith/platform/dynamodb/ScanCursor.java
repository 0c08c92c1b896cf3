package kith.platform.dynamodb;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import java.util.Base64;
import java.util.List;
import kith.platform.paging.PageRequest;

/** Encodes the last evaluated key of a scan as URL-safe text. */
final class ScanCursor {
    private static final int MAX_KEY_BYTES = 1024;

    private ScanCursor() {}

    static String encodeCursor(Key key) {
        String keyText = key.sortValue() == null ? key.partitionValue() : key.partitionValue() + "/" + key.sortValue();
        return Base64.getUrlEncoder().withoutPadding().encodeToString(keyText.getBytes(UTF_8));
    }

    static Key decodeCursor(Table table, String cursor) {
        String keyText;
        try {
            keyText = new String(Base64.getUrlDecoder().decode(cursor), UTF_8);
        } catch (IllegalArgumentException e) {
            throw PageRequest.createInvalidCursorException();
        }
        List<String> keyParts = table.getSortKeyName() == null
                ? List.of(keyText)
                : Splitter.on('/').splitToList(keyText);
        if (keyParts.contains("")
                || keyText.getBytes(UTF_8).length > MAX_KEY_BYTES
                || (table.getSortKeyName() != null && keyParts.size() != 2)) {
            throw PageRequest.createInvalidCursorException();
        }
        return new Key(table, keyParts.getFirst(), table.getSortKeyName() == null ? null : keyParts.getLast());
    }
}
