// Reads the functions of a PTX file, each when it is first needed.
#include <cfenv>
#include <fstream>
#include <map>
#include <sstream>
#include <stdexcept>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "ci/emulator/ptx/program.h"

namespace emulator::ptx {
namespace {

using Words = std::vector<std::string>;
constexpr size_t kNone = std::string::npos;

Words Split(std::string_view text, const char* separators) {
  return absl::StrSplit(std::string(text), absl::ByAnyChar(separators), absl::SkipEmpty());
}

uint64_t Number(const std::string& text) {
  if (text.size() > 2 && text[0] == '0' && std::strchr("fFdD", text[1]) != nullptr)
    return std::stoull(text.substr(2), nullptr, 16);
  return std::stoull(text, nullptr, 0);
}

Operand Constant(uint64_t value) {
  static auto& rows = *new std::map<uint64_t, Row>;
  rows[value].fill(value);
  return {.constant = &rows[value]};
}

// Such as ".shared .align 8 .b8 name[2048]", or ".global .u32 name[2] = {1, 2}".
struct Declaration {
  explicit Declaration(std::string_view text) {
    const Words words = Split(text, " \t\n[]={},;");
    size_t i = 0;
    for (; words[i][0] == '.'; ++i) {
      if (words[i] == ".align") {
        ++i;
      } else if (absl::ascii_isdigit(words[i].back())) {
        element_size = std::stoi(words[i].substr(2)) / 8;
      }
    }
    name = words[i++];
    const bool has_length = text.find('[') != kNone && text.find("[]") == kNone;
    size = element_size * (has_length ? std::stoll(words[i++]) : 1);
    values.assign(words.begin() + static_cast<int>(i), words.end());
  }

  // Returns its offset in a space that is `used` so far.
  Variable PlaceIn(int64_t& used) const {
    const int64_t offset = (used + 15) / 16 * 16;
    used = offset + size;
    return {offset, size};
  }

  std::string name;
  int64_t element_size = 1;
  int64_t size;
  Words values;
};

// What nvcc has made of one source file.
class Module {
 public:
  explicit Module(std::string_view text)
      : architecture_(std::atoi(text.data() + text.find("sm_") + 3)) {
    for (size_t at = text.find("\n."); at != kNone; at = text.find("\n.", at)) {
      ++at;
      const std::string_view line = text.substr(at, text.find('\n', at) - at);
      const bool is_function = line.find(".entry ") != kNone || line.find(".func ") != kNone;
      if (!is_function) {
        if (line.find(';') != kNone) texts_[Declaration(line).name] = line;
        continue;
      }
      size_t end = text.find_first_of("{;", at);
      if (text[end] == ';') continue;  // It is defined further on.
      for (int depth = 1; depth > 0; depth += text[end] == '{' ? 1 : -1)
        end = text.find_first_of("{}", end + 1);
      texts_[Split(line, " ()").back()] = text.substr(at, end - at);
      at = end;
    }
  }

  // Empty unless the module defines that name.
  std::string_view TextOf(const std::string& name) const {
    const auto found = texts_.find(name);
    return found != texts_.end() ? found->second : "";
  }

  const Function& FunctionNamed(const std::string& name);

  // Of a variable in global or constant memory.
  uint64_t AddressOf(const Declaration& variable) {
    std::vector<uint4>& memory = variables_[variable.name];
    if (memory.empty()) {
      memory.resize(variable.size / sizeof(uint4) + 1);
      auto* to = reinterpret_cast<char*>(memory.data());
      for (const std::string& text : variable.values) {
        const uint64_t value = Number(text);
        to = static_cast<char*>(std::memcpy(to, &value, variable.element_size)) +
             variable.element_size;
      }
    }
    return reinterpret_cast<uint64_t>(memory.data());
  }

 private:
  int architecture_;
  std::map<std::string, std::string_view> texts_;
  std::map<std::string, Function> functions_;
  std::map<std::string, std::vector<uint4>> variables_;
};

class FunctionParser {
 public:
  FunctionParser(Module& module, Function& function) : module_(module), function_(function) {}

  void Parse(std::string_view text) {
    std::string plain;
    for (const std::string& line : Split(text, "\n"))
      absl::StrAppend(&plain, line.substr(0, line.find("//")), " ");
    const size_t body = plain.find('{');
    ReadParameters(plain.substr(0, body));
    for (const std::string& statement : Split(std::string_view(plain).substr(body), ";"))
      ReadStatement(statement);
    function_.code.push_back({.flow = Instruction::kReturn});
    for (const auto& [index, label] : branches_) function_.code[index].target = labels_.at(label);
  }

 private:
  void ReadParameters(const std::string& head) {
    const bool is_kernel = head.find(".entry") != kNone;
    int64_t used = 0;
    Words names;
    for (const std::string& part : Split(head, "(),")) {
      if (part.find(".param") == kNone) continue;
      const Declaration parameter(part);
      names.push_back(parameter.name);
      function_.parameters.push_back(parameter.PlaceIn(is_kernel ? used : function_.frame_bytes));
      if (!is_kernel) in_frame_[parameter.name] = function_.parameters.back();
    }
    function_.parameter_space.resize(used / sizeof(uint4) + 1);
    const auto base = reinterpret_cast<uint64_t>(function_.parameter_space.data());
    for (size_t i = 0; is_kernel && i < names.size(); ++i)
      addresses_[names[i]] = base + function_.parameters[i].offset;
  }

  void ReadStatement(std::string text) {
    for (;; text.erase(0, text.find(':') + 1)) {
      text.erase(0, text.find_first_not_of(" \t{}"));
      const size_t colon = text.find(':');
      if (colon == kNone || text[colon + 1] == ':') break;
      labels_[Split(text, " :")[0]] = static_cast<int>(function_.code.size());
    }
    if (text.starts_with(".shared")) {
      const Declaration variable(text);
      addresses_[variable.name] =
          kDynamicSharedBytes + variable.PlaceIn(function_.shared_bytes).offset;
    } else if (text.starts_with(".local") || text.starts_with(".param")) {
      const Declaration variable(text);
      in_frame_[variable.name] = variable.PlaceIn(function_.frame_bytes);
    } else if (!text.empty() && text[0] != '.') {
      ReadInstruction(text);
    }
  }

  void ReadInstruction(const std::string& text) {
    Instruction instruction{.text = text};
    Words words = Split(text, " \t,{}()[]|");
    if (words[0][0] == '@') {
      instruction.is_guarded = true;
      instruction.guard = OperandOf(words[0].substr(1), instruction);
      words.erase(words.begin());
    }
    instruction.words = Split(words[0], ".");
    const std::string& opcode = instruction.words[0];
    if (opcode == "bra") {
      instruction.flow = Instruction::kBranch;
      branches_.emplace_back(function_.code.size(), words[1]);
    } else if (opcode == "call") {
      instruction.flow = Instruction::kCall;
      for (size_t i = 1; i < words.size(); ++i) {
        if (in_frame_.contains(words[i])) {
          instruction.arguments.push_back(in_frame_[words[i]]);
        } else if (words[i] == "vprintf") {
          instruction.flow = Instruction::kNext;
          Decode(instruction);
        } else {
          instruction.callee = &module_.FunctionNamed(words[i]);
        }
      }
    } else if (opcode == "ret" || opcode == "exit") {
      instruction.flow = Instruction::kReturn;
    } else if ((opcode == "bar" || opcode == "barrier") && instruction.words[1] == "sync") {
      instruction.flow = Instruction::kBarrier;
    } else if (words[0] == "bar.red.or.pred") {
      instruction.flow = Instruction::kBarrier;
      instruction.operands = {OperandOf(words[1], instruction),
                              OperandOf(words.back(), instruction)};
    } else {
      for (size_t i = 1; i < words.size(); ++i)
        instruction.operands.push_back(OperandOf(words[i], instruction));
      Decode(instruction);
    }
    function_.code.push_back(std::move(instruction));
  }

  static void Decode(Instruction& instruction) {
    if ((instruction.run = DecodeWarpWide(instruction)) != nullptr) {
      instruction.flow = Instruction::kWarpWide;
    } else if ((instruction.run = DecodeMemory(instruction)) == nullptr) {
      instruction.run = DecodeArithmetic(instruction);
      // These two only move bits, which any unit of a GPU can.
      instruction.is_float64 =
          instruction.Has("f64") && !instruction.Has("mov") && !instruction.Has("selp");
    }
    if (instruction.run == nullptr)
      throw std::runtime_error("no such instruction: " + instruction.text);
    if (instruction.Has("rz")) instruction.rounding = FE_TOWARDZERO;
    if (instruction.Has("rm")) instruction.rounding = FE_DOWNWARD;
    if (instruction.Has("rp")) instruction.rounding = FE_UPWARD;
  }

  // An offset, written or that of a variable in the frame, is added to the instruction's.
  Operand OperandOf(std::string word, Instruction& instruction) {
    const bool is_negated = word[0] == '!';
    if (is_negated) word.erase(0, 1);
    if (const size_t plus = word.find('+'); plus != kNone) {
      instruction.offset += std::stoll(word.substr(plus + 1));
      word.erase(plus);
    }
    if (absl::ascii_isdigit(word[0]) || word[0] == '-') return Constant(Number(word));
    if (in_frame_.contains(word)) {
      instruction.offset += in_frame_[word].offset;
      return {kFrame};
    }
    if (addresses_.contains(word)) return Constant(addresses_[word]);
    if (const std::string_view text = module_.TextOf(word); !text.empty()) {
      const Declaration variable(text);
      if (text.find(".shared") == kNone) return Constant(module_.AddressOf(variable));
      if (text.starts_with(".extern")) return Constant(0);
      return Constant(addresses_[word] =
                          kDynamicSharedBytes + variable.PlaceIn(function_.shared_bytes).offset);
    }
    if (word.ends_with(".y") || word.ends_with(".z")) return Constant(word[1] == 'n' ? 1 : 0);
    if (word.starts_with("%lanemask_")) return LaneMask(word.substr(10));
    const auto [entry, is_new] = registers_.emplace(word, function_.register_count);
    if (is_new) ++function_.register_count;
    return {.index = entry->second, .is_negated = is_negated};
  }

  static Operand LaneMask(const std::string& relation) {
    static auto& rows = *new std::map<std::string, Row>;
    for (int lane = 0; lane < kLanes; ++lane) {
      const uint32_t own = 1U << lane;
      rows[relation][lane] = (relation[0] == 'l'   ? own - 1
                              : relation[0] == 'g' ? ~(own - 1) ^ own
                                                   : 0) |
                             (relation[1] == 't' ? 0 : own);
    }
    return {.constant = &rows[relation]};
  }

  Module& module_;
  Function& function_;
  std::map<std::string, int> registers_ = {{"%tid.x", kTid},     {"%ntid.x", kNtid},
                                           {"%ctaid.x", kCtaid}, {"%nctaid.x", kNctaid},
                                           {"%laneid", kLaneId}, {"_", kSink}};
  std::map<std::string, Variable> in_frame_;
  std::map<std::string, uint64_t> addresses_;
  std::map<std::string, int> labels_;
  std::vector<std::pair<size_t, std::string>> branches_;
};

const Function& Module::FunctionNamed(const std::string& name) {
  if (functions_.contains(name)) return functions_[name];
  if (TextOf(name).empty()) throw std::runtime_error("no such function: " + name);
  Function function{.name = name, .architecture = architecture_};
  FunctionParser(*this, function).Parse(TextOf(name));
  return functions_[name] = std::move(function);
}

}  // namespace

const Function* FindKernel(const std::string& path, const std::string& name) {
  static auto& files = *new std::map<std::string, std::string>;
  static auto& modules = *new std::map<const char*, Module>;
  if (!files.contains(path))
    files[path] = (std::ostringstream() << std::ifstream(path).rdbuf()).str();
  const std::string_view file = files[path];
  const std::string head = absl::StrCat(".entry ", name, "(");
  const void* const found = memmem(file.data(), file.size(), head.data(), head.size());
  if (found == nullptr) return nullptr;
  const size_t at = static_cast<const char*>(found) - file.data();
  const size_t begin = file.rfind("\n.version", at);
  const auto module =
      modules.try_emplace(&file[begin], file.substr(begin, file.find("\n.version", at) - begin));
  return &module.first->second.FunctionNamed(name);
}

}  // namespace emulator::ptx
