package kith.importexport;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.ArrayList;
import java.util.List;
import kith.platform.Feature;
import kith.platform.importexport.PersonalDataSection;
import kith.platform.paging.CompositeCursor;
import kith.platform.paging.Page;
import kith.platform.paging.PageRequest;
import kith.platform.request.RequestContext;

/**
 * Exports a user's personal data as one paged list. It is read with that user's permissions, so it contains no password
 * hash and does not reveal who blocks the user.
 */
public final class PersonalDataExporter {
    public record ExportEntry(
            @JsonProperty("type") String type,
            @JsonProperty("data") Object data) {}

    private final List<PersonalDataSection> sections;

    public PersonalDataExporter(List<Feature> features) {
        sections = features.stream()
                .flatMap(feature -> feature.createPersonalDataSections().stream())
                .toList();
    }

    public Page<ExportEntry> exportPage(RequestContext viewer, PageRequest pageRequest) {

        List<ExportEntry> entries = new ArrayList<>();
        String nextCursor = pageRequest.cursor();
        for (int callCount = 0;
                callCount == 0
                        || (callCount < sections.size() && nextCursor != null && entries.size() < pageRequest.limit());
                callCount++) {
            CompositeCursor.Position position = CompositeCursor.parsePosition(nextCursor, sections.size());
            PersonalDataSection section = sections.get(position.listIndex());
            Page<?> sectionPage = section.pageLoader()
                    .apply(viewer, new PageRequest(pageRequest.limit() - entries.size(), position.cursor()));
            sectionPage.items().forEach(item -> entries.add(new ExportEntry(section.type(), item)));
            nextCursor = position.buildNextCursor(sectionPage.next());
        }
        return new Page<>(entries, nextCursor);
    }
}
