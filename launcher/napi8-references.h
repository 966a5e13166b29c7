// Node-API 8 can hold a reference only to an object, and better-sqlite3 also references strings.
// Included before its source, this puts such a value in an array of one, and takes it out again.
#include <node_api.h>
#include <unordered_set>

// Never freed: references are still deleted while a worker thread is being torn down.
inline std::unordered_set<napi_ref>& boxed_references() {
  thread_local auto* references = new std::unordered_set<napi_ref>;
  return *references;
}

inline napi_status create_boxed_reference(napi_env env, napi_value value, uint32_t count, napi_ref* reference) {
  napi_valuetype type;
  napi_status status = napi_typeof(env, value, &type);
  if (status != napi_ok) return status;
  if (type == napi_object || type == napi_function || type == napi_external) {
    return napi_create_reference(env, value, count, reference);
  }
  napi_value box;
  status = napi_create_array(env, &box);
  if (status == napi_ok) status = napi_set_element(env, box, 0, value);
  if (status == napi_ok) status = napi_create_reference(env, box, count, reference);
  if (status == napi_ok) boxed_references().insert(*reference);
  return status;
}

inline napi_status get_boxed_reference_value(napi_env env, napi_ref reference, napi_value* value) {
  napi_status status = napi_get_reference_value(env, reference, value);
  bool is_boxed = status == napi_ok && *value != nullptr && boxed_references().count(reference) > 0;
  return is_boxed ? napi_get_element(env, *value, 0, value) : status;
}

inline napi_status delete_boxed_reference(napi_env env, napi_ref reference) {
  boxed_references().erase(reference);
  return napi_delete_reference(env, reference);
}

#define napi_create_reference create_boxed_reference
#define napi_get_reference_value get_boxed_reference_value
#define napi_delete_reference delete_boxed_reference
