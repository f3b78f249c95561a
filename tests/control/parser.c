/* The control socket's parser, on right messages and, fuzzed, against a plain model of it. */
#include <fcntl.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#include "host/control/message.h"
#include "tests/random.h"
#include "tests/tap.h"

enum {
    ROUNDS = 100000,
    MOST_WORDS = 6,
    WORD_BYTES = 12,
};

static struct random dice = {.state = 1};

static size_t draft_words(struct host_draft *draft, char words[MOST_WORDS][WORD_BYTES])
{
    const size_t count = 1 + random_below(&dice, MOST_WORDS);
    for (size_t i = 0; i < count; i++) {
        const size_t length = random_below(&dice, WORD_BYTES);
        for (size_t at = 0; at < length; at++)
            words[i][at] = (char)random_between(&dice, 1, 255);
        words[i][length] = '\0';
        host_draft_add(draft, words[i]);
    }
    return count;
}

/* In pieces of any size, as a socket may deliver it. */
static size_t feed(struct host_message *message, const struct host_bytes *bytes)
{
    size_t used = 0;
    while (used < bytes->size && message->state == HOST_MESSAGE_PARTIAL)
        used += host_message_parse(message, bytes->data + used,
                                   1 + random_below(&dice, (uint32_t)(bytes->size - used)));
    return used;
}

NAMED_CASE(words_come_back_and_the_next_message_is_left)
{
    for (int round = 0; round < ROUNDS / 10; round++) {
        char words[MOST_WORDS][WORD_BYTES];
        struct host_draft draft = {0};
        struct host_message message = {0};
        const size_t count = draft_words(&draft, words);
        const size_t size = draft.bytes.size;
        host_bytes_append(&draft.bytes, "EPM", 3);
        EXPECT_EQ(feed(&message, &draft.bytes), size);
        EXPECT_EQ(message.state, HOST_MESSAGE_WHOLE);
        EXPECT_EQ(message.count, count);
        for (size_t i = 0; i < count; i++)
            EXPECT_STR_EQ(message.words[i], words[i]);
        EXPECT(!message.words[count]);
        host_message_free(&message);
        host_bytes_free(&draft.bytes);
    }
}

static void damage(struct host_bytes *bytes)
{
    static const uint32_t sizes[] = {0,
                                     1,
                                     HOST_MESSAGE_BYTES,
                                     HOST_MESSAGE_BYTES + 1,
                                     INT32_MAX,
                                     UINT32_MAX - HOST_HEADER_BYTES + 1,
                                     UINT32_MAX};
    EXPECT(bytes->data);
    const uint32_t at = random_below(&dice, (uint32_t)bytes->size);
    const uint64_t noise = random_next(&dice);
    switch (random_below(&dice, 5)) {
    case 0:
        bytes->data[at] = (char)noise;
        break;
    case 1:
        bytes->data[at] = '\0';
        break;
    case 2:
        bytes->size = at + 1;
        break;
    case 3:
        host_bytes_append(bytes, &noise, sizeof noise);
        break;
    default:
        if (bytes->size >= HOST_HEADER_BYTES)
            memcpy(bytes->data + 4, &sizes[noise % (sizeof sizes / sizeof *sizes)], sizeof *sizes);
    }
}

static enum host_message_state model(const char *bytes, size_t size)
{
    const char start[] = {'E', 'P', 'M', SIM_VERSION};
    for (size_t i = 0; i < size && i < sizeof start; i++)
        if (bytes[i] != start[i])
            return HOST_MESSAGE_BAD;
    if (size < HOST_HEADER_BYTES)
        return HOST_MESSAGE_PARTIAL;
    uint32_t body = 0;
    memcpy(&body, bytes + sizeof start, sizeof body);
    if (body == 0 || body > HOST_MESSAGE_BYTES)
        return HOST_MESSAGE_BAD;
    if (size - HOST_HEADER_BYTES < body)
        return HOST_MESSAGE_PARTIAL;
    return bytes[HOST_HEADER_BYTES + body - 1] ? HOST_MESSAGE_BAD : HOST_MESSAGE_WHOLE;
}

NAMED_CASE(damaged_messages_are_judged_as_by_the_model)
{
    int seen[HOST_MESSAGE_ENDED] = {0};
    for (int round = 0; round < ROUNDS; round++) {
        char words[MOST_WORDS][WORD_BYTES];
        struct host_draft draft = {0};
        struct host_message message = {0};
        draft_words(&draft, words);
        for (int blows = random_between(&dice, 1, 3); blows > 0; blows--)
            damage(&draft.bytes);
        const size_t used = feed(&message, &draft.bytes);
        EXPECT_EQ(message.state, model(draft.bytes.data, draft.bytes.size));
        EXPECT_EQ(message.fault != NULL, message.state == HOST_MESSAGE_BAD);
        EXPECT_LE(message.bytes.capacity, 2 * used); /* a claimed size costs no memory */
        size_t spelled = HOST_HEADER_BYTES;
        for (size_t i = 0; i < message.count; i++)
            spelled += strlen(message.words[i]) + 1;
        EXPECT_EQ(spelled, message.state == HOST_MESSAGE_WHOLE ? used : HOST_HEADER_BYTES);
        seen[message.state]++;
        host_message_free(&message);
        host_bytes_free(&draft.bytes);
    }
    for (int state = 0; state < HOST_MESSAGE_ENDED; state++)
        EXPECT_LE(ROUNDS / 10, seen[state]);
}

NAMED_CASE(descriptors_travel_with_their_own_message)
{
    int pair[2];
    int ends[2];
    EXPECT_EQ(socketpair(AF_UNIX, SOCK_STREAM, 0, pair), 0);
    EXPECT_EQ(pipe2(ends, O_NONBLOCK), 0);
    for (size_t fds = 0; fds < 2; fds++) {
        struct host_draft draft = {0};
        host_draft_add_number(&draft, fds);
        if (fds)
            host_draft_add_fd(&draft, ends[1]);
        EXPECT(host_draft_send(&draft, pair[0]));
    }
    close(ends[1]);
    close(pair[0]);

    char byte = 0;
    struct host_message message = {0};
    for (size_t fds = 0; fds < 2; fds++) {
        EXPECT_EQ(read(ends[0], &byte, 1), -1);
        host_message_receive(&message, pair[1]);
        EXPECT_EQ(message.state, HOST_MESSAGE_WHOLE);
        EXPECT_EQ(message.fd_count, fds);
        host_message_free(&message);
    }
    EXPECT_EQ(read(ends[0], &byte, 1), 0); /* freeing the message closed the last write end */
    host_message_receive(&message, pair[1]);
    EXPECT_EQ(message.state, HOST_MESSAGE_ENDED);
}
