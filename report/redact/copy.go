package redact

import (
	"net/netip"
	"reflect"
	"time"
)

type (
	rewriteText    func(string, kind) string
	rewriteAddress func(netip.Addr) netip.Addr
)

// copier makes a deep copy of facts, with each string and address rewritten. What it cannot look
// into, such as bytes, an interface or an unexported field, it leaves out.
type copier struct {
	text rewriteText
	// address may be nil, which leaves addresses out.
	address rewriteAddress
	// copied keeps a target's mount the same value as the host's.
	copied map[original]reflect.Value
}

type original struct {
	at uintptr
	of reflect.Type
}

func (c *copier) copy(to, from reflect.Value, tag kind) {
	switch from.Kind() {
	case reflect.String:
		to.SetString(c.text(from.String(), tag))
	case reflect.Pointer:
		c.copyPointer(to, from, tag)
	case reflect.Slice:
		c.copySlice(to, from, tag)
	case reflect.Map:
		c.copyMap(to, from, tag)
	case reflect.Struct:
		c.copyStruct(to, from)
	default:
		if from.CanInt() || from.CanUint() || from.CanFloat() || from.Kind() == reflect.Bool {
			to.Set(from)
		}
	}
}

func (c *copier) copyPointer(to, from reflect.Value, tag kind) {
	if from.IsNil() {
		return
	}
	if known, ok := c.copied[original{from.Pointer(), from.Type().Elem()}]; ok {
		to.Set(known)
		return
	}
	to.Set(reflect.New(from.Type().Elem()))
	c.copy(to.Elem(), from.Elem(), tag)
}

func (c *copier) copySlice(to, from reflect.Value, tag kind) {
	element := from.Type().Elem()
	if from.IsNil() || element.Kind() == reflect.Uint8 {
		return
	}
	to.Set(reflect.MakeSlice(from.Type(), from.Len(), from.Len()))
	for i := range from.Len() {
		c.copied[original{from.Index(i).Addr().Pointer(), element}] = to.Index(i).Addr()
		c.copy(to.Index(i), from.Index(i), tag)
	}
}

func (c *copier) copyMap(to, from reflect.Value, tag kind) {
	if from.IsNil() {
		return
	}
	to.Set(reflect.MakeMapWithSize(from.Type(), from.Len()))
	for fromKey, fromValue := range from.Seq2() {
		key, value := reflect.New(fromKey.Type()).Elem(), reflect.New(fromValue.Type()).Elem()
		c.copy(key, fromKey, tag.of("keys"))
		c.copy(value, fromValue, tag.of("["+fromKey.String()+"]"))
		to.SetMapIndex(key, value)
	}
}

func (c *copier) copyStruct(to, from reflect.Value) {
	switch t := from.Type(); t {
	case reflect.TypeFor[time.Time]():
		to.Set(from)
	case reflect.TypeFor[netip.Addr](), reflect.TypeFor[netip.AddrPort](), reflect.TypeFor[netip.Prefix]():
		if c.address != nil && !from.IsZero() {
			to.Set(reflect.ValueOf(c.withAddress(from.Interface())))
		}
	default:
		for i := range t.NumField() {
			if to.Field(i).CanSet() && !from.Field(i).IsZero() {
				c.copy(to.Field(i), from.Field(i), kind(t.Field(i).Tag.Get("redact")))
			}
		}
	}
}

func (c *copier) withAddress(value any) any {
	switch v := value.(type) {
	case netip.AddrPort:
		return netip.AddrPortFrom(c.address(v.Addr()), v.Port())
	case netip.Prefix:
		return c.address.prefix(v)
	}
	return c.address(value.(netip.Addr))
}

// prefix keeps the address of a network one, with zeros for the host's bits.
func (address rewriteAddress) prefix(p netip.Prefix) netip.Prefix {
	replaced := netip.PrefixFrom(address(p.Addr()), p.Bits())
	if p == p.Masked() {
		return replaced.Masked()
	}
	return replaced
}
