// Goes into a validator right after testlib.h, and stands between it and `inf`.
//
// An input that starts with the byte 1 is read as usual, and each read is printed. After the byte 2
// comes a script that answers the reads instead, and no check by hand ends the run. Any other input
// is only validated. In src/input/infer/validator, trace.rs and script.rs have the formats.

#include <cstdio>
#include <cstdlib>
#include <string>
#include <vector>

namespace banrye {

enum class Mode { unknown, validate, trace, script };

struct Site {
    std::vector<std::string> answers;
    size_t reads = 0;
};

struct Session {
    Mode mode = Mode::unknown;
    size_t reads_left = 0, printed_per_site = ~size_t(0), next_wish = 0;
    std::vector<std::string> wishes;
    std::vector<Site> sites;

    Site &site(size_t index) {
        if (index >= sites.size()) sites.resize(index + 1);
        return sites[index];
    }
};

static Session session;

inline std::vector<std::string> fields(const std::string &line) {
    std::vector<std::string> all(1);
    for (char c : line) {
        if (c == '\t') all.emplace_back();
        else all.back() += c;
    }
    return all;
}

inline void begin() {
    char first = inf.curChar();
    session.mode = first == 1 ? Mode::trace : first == 2 ? Mode::script : Mode::validate;
    if (session.mode != Mode::validate) inf.readChar();
    if (session.mode != Mode::script) return;
    session.reads_left = std::stoul(inf.readLine());
    session.printed_per_site = std::stoul(inf.readLine());
    session.wishes = fields(inf.readLine());
    for (size_t index = 0; !inf.eof(); index++) {
        std::string line = inf.readLine();
        if (!line.empty()) session.site(index).answers = fields(line);
    }
    inf.readEof();
}

// A check by hand that fails prints its line.
inline bool holds(bool condition, int line) {
    if (!condition && session.printed_per_site > 1) std::printf("f\t%d\t\t\t\t\n", line);
    return condition || session.mode == Mode::script;
}

// A template, so that a testlib.h without some method fails only where the validator uses it.
template <class Stream> struct Reads {
    typedef const std::string &Text;
    Stream &stream;
    size_t site;
    bool &strict;

    Reads(Stream &real, size_t index) : stream(real), site(index), strict(real.strict) {
        if (session.mode == Mode::unknown) begin();
    }
    operator Stream &() { return stream; }

    bool is_scripted() { return session.mode == Mode::script; }
    bool prints() {
        if (session.mode == Mode::validate) return false;
        if (is_scripted() && session.reads_left-- == 0) std::exit(1);
        return session.site(site).reads++ < session.printed_per_site;
    }
    void print(char kind, Text name = "", Text low = "", Text high = "", Text value = "") {
        std::printf("%c\t%zu", kind, site);
        for (std::string field : {name, low, high, value}) {
            for (char &c : field) c = c == '\t' || c == '\n' || c == '\r' ? '\v' : c;
            std::printf("\t%s", field.c_str());
        }
        std::putchar('\n');
    }
    void mark(char kind) {
        if (prints()) print(kind);
    }

    bool has_wishes() { return session.next_wish < session.wishes.size(); }
    unsigned long long wish() {
        return has_wishes() ? std::strtoull(session.wishes[session.next_wish++].c_str(), 0, 10) : 0;
    }
    // Once the wishes are used up, a site gives its last answer, which may end a loop.
    std::string answer() {
        const std::vector<std::string> &answers = session.site(site).answers;
        if (answers.empty()) return "a";
        return has_wishes() ? answers[wish() % answers.size()] : answers.back();
    }
    template <class T> T choose(T low, T high) {
        const std::vector<std::string> &answers = session.site(site).answers;
        if (high <= low) return low;
        if (!answers.empty() && answers.back() == "high") return high;
        bool is_last = !answers.empty() && !has_wishes();
        T value = is_last ? T(std::atoll(answers.back().c_str())) : T(0);
        value = value < low ? low : value > high ? high : value;
        unsigned long long room = (unsigned long long)high - (unsigned long long)value, step = wish();
        return T(value + T(step <= room ? step : step % (room + 1)));
    }

    template <class T, class Read> T integer(T low, T high, bool is_bounded, Text name, Read read) {
        T value = is_scripted() ? choose(low, high) : T(read());
        if (prints()) {
            auto bound = [&](T end) { return is_bounded ? std::to_string(end) : ""; };
            print('i', name, bound(low), bound(high), std::to_string(value));
        }
        return value;
    }
    template <class Read> double real(double low, double high, Text digits, Text name, Read read) {
        double value = is_scripted() ? low : read();
        auto spelled = [](double number) { return format("%.15g", number); };
        if (prints()) print('d', name, spelled(low), spelled(high), digits);
        return value;
    }
    template <class Read> std::string text(char kind, Text shape, Text name, Read read) {
        std::string value = is_scripted() ? answer() : read();
        if (prints()) print(kind, name, shape, "", value);
        return value;
    }
    template <class Read> auto row(int size, bool is_spaced, Read read) -> std::vector<decltype(read())> {
        std::vector<decltype(read())> all;
        if (!holds(size >= 0, 0)) stream.readInts(size, 0, 0);
        for (int index = 0; index < size; index++) {
            if (index > 0 && is_spaced && strict) readSpace();
            all.push_back(read());
        }
        return all;
    }

#define BANRYE_INTEGER(T, one, many)                                                               \
    T one() {                                                                                      \
        return integer<T>(-9, 9, false, "", [&] { return stream.one(); });                         \
    }                                                                                              \
    T one(T low, T high, Text name = "") {                                                         \
        return integer(low, high, true, name, [&] { return stream.one(low, high, name); });        \
    }                                                                                              \
    std::vector<T> many(int size, int = 1) {                                                       \
        return row(size, true, [&] { return one(); });                                             \
    }                                                                                              \
    std::vector<T> many(int size, T low, T high, Text name = "", int = 1) {                        \
        return row(size, true, [&] { return one(low, high, name); });                              \
    }
    BANRYE_INTEGER(int, readInt, readInts)
    BANRYE_INTEGER(int, readInteger, readIntegers)
    BANRYE_INTEGER(long long, readLong, readLongs)
    BANRYE_INTEGER(unsigned long long, readUnsignedLong, readUnsignedLongs)

#define BANRYE_REAL(one, many, exact, many_exact)                                                  \
    double one() {                                                                                 \
        return real(1, 0, "", "", [&] { return stream.one(); });                                   \
    }                                                                                              \
    double one(double low, double high, Text name = "") {                                          \
        return real(low, high, "", name, [&] { return stream.one(low, high, name); });             \
    }                                                                                              \
    double exact(double low, double high, int fewest, int most, Text name = "") {                  \
        auto read = [&] { return stream.exact(low, high, fewest, most, name); };                   \
        return real(low, high, format("%d..%d", fewest, most), name, read);                        \
    }                                                                                              \
    template <class... A> std::vector<double> many(int size, A... rest) {                          \
        return row(size, true, [&] { return one(rest...); });                                      \
    }                                                                                              \
    template <class... A> std::vector<double> many_exact(int size, A... rest) {                    \
        return row(size, true, [&] { return exact(rest...); });                                    \
    }
    BANRYE_REAL(readDouble, readDoubles, readStrictDouble, readStrictDoubles)
    BANRYE_REAL(readReal, readReals, readStrictReal, readStrictReals)

    static std::string source(Text shape) { return shape; }
    template <class Pattern> static auto source(const Pattern &shape) -> decltype(shape.src()) {
        return shape.src();
    }
#define BANRYE_TEXT(kind, one, many)                                                               \
    std::string one() {                                                                            \
        return text(kind, "", "", [&] { return stream.one(); });                                   \
    }                                                                                              \
    template <class Pattern> std::string one(const Pattern &shape, Text name = "") {               \
        return text(kind, source(shape), name, [&] { return stream.one(shape, name); });           \
    }                                                                                              \
    template <class... A> std::vector<std::string> many(int size, A... rest) {                     \
        return row(size, kind == 't', [&] { return one(rest...); });                               \
    }
    BANRYE_TEXT('t', readToken, readTokens)
    BANRYE_TEXT('t', readWord, readWords)
    BANRYE_TEXT('l', readLine, readLines)
    BANRYE_TEXT('l', readString, readStrings)

    char readChar() {
        return text('c', "", "", [&] { return std::string(1, stream.readChar()); })[0];
    }
    char readChar(char wanted) {
        if (!is_scripted()) stream.readChar(wanted);
        if (wanted == ' ' || wanted == '\n') mark(wanted == ' ' ? 's' : 'n');
        else if (prints()) print('c', "", std::string("\\") + wanted, "", std::string(1, wanted));
        return wanted;
    }
    char readSpace() { return readChar(' '); }
    void readEoln() {
        if (!is_scripted()) stream.readEoln();
        mark('n');
    }
    void readEof() {
        if (!is_scripted()) stream.readEof();
        mark('z');
        // A traced run never counts as a valid input.
        if (session.mode != Mode::validate) std::exit(1);
    }

    template <class Ask> bool is_over(char kind, Ask ask) {
        bool answer = is_scripted() ? wish() % 4 == 0 : ask();
        if (prints()) print(kind, "", "", "", answer ? "yes" : "");
        return answer;
    }
    bool eof() { return is_over('e', [&] { return stream.eof(); }); }
    bool seekEof() { return is_over('e', [&] { return stream.seekEof(); }); }
    bool eoln() { return is_over('o', [&] { return stream.eoln(); }); }
    bool seekEoln() { return is_over('o', [&] { return stream.seekEoln(); }); }

#define BANRYE_PASS(method)                                                                        \
    template <class... A> decltype(auto) method(A... all) {                                        \
        return stream.method(all...);                                                              \
    }
    BANRYE_PASS(curChar)
    BANRYE_PASS(nextChar)
    BANRYE_PASS(unreadChar)
    BANRYE_PASS(skipChar)
    BANRYE_PASS(skipBlanks)
    BANRYE_PASS(setTestCase)
    BANRYE_PASS(quit)
    BANRYE_PASS(quitf)
    BANRYE_PASS(ensuref)
    BANRYE_PASS(__testlib_ensure)
};

inline Reads<InStream> at(size_t site) { return Reads<InStream>(inf, site); }

} // namespace banrye

#define inf banrye::at(__COUNTER__)
#define ensuref(condition, ...) ensuref(banrye::holds(bool(condition), __LINE__), __VA_ARGS__)
#define __testlib_ensure(condition, ...)                                                           \
    __testlib_ensure(banrye::holds(bool(condition), __LINE__), __VA_ARGS__)
