package kith.api.http;

import kith.platform.id.UserId;
import kith.platform.paging.PageRequest;

/** One page of a list that belongs to the user in the path. */
public record UserPageRequest(UserId userId, PageRequest pageRequest) {
    public static UserPageRequest parse(RequestReader reader) {
        return new UserPageRequest(reader.parseUserId(), reader.readPageRequest());
    }
}
