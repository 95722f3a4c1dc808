package dev.sash.catalyst.shim;

import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.commons.lang3.ClassUtils;
import org.apache.spark.sql.catalyst.parser.ParserInterface;
import org.apache.xbean.asm9.ClassWriter;
import org.apache.xbean.asm9.MethodVisitor;
import org.apache.xbean.asm9.Opcodes;
import org.apache.xbean.asm9.Type;

/**
 * Gives a parser every parser interface of the one in its field {@code next}, and forwards their
 * methods. Those include what a later Spark adds, and what an extension expects of the session's
 * parser: Iceberg asks whether it is an instance of its {@code ExtendedParser}.
 *
 * <p>A dynamic proxy would wrap each checked exception that an interface does not declare, such as
 * the one for an unbound parameter. So this writes a subclass, with the ASM that Spark ships.
 */
public final class ParserSubclasses<P extends ParserInterface>
    extends ClassValue<Class<? extends P>> {
  private final Class<P> base;
  private final Set<String> own;

  /**
   * The class is public, as is its constructor, which takes the next parser and a list. It writes
   * the methods named in {@code own} itself.
   */
  public ParserSubclasses(Class<P> base, Set<String> own) {
    this.base = base;
    this.own = own;
  }

  public P create(ParserInterface next, List<?> syntaxes) {
    try {
      return get(next.getClass())
          .getConstructor(ParserInterface.class, List.class)
          .newInstance(next, syntaxes);
    } catch (ReflectiveOperationException failure) {
      throw new LinkageError("Cannot forward to a " + next.getClass().getName(), failure);
    }
  }

  @Override
  protected Class<? extends P> computeValue(Class<?> next) {
    List<Class<?>> interfaces =
        ClassUtils.getAllInterfaces(next).stream()
            .filter(
                type ->
                    ParserInterface.class.isAssignableFrom(type)
                        && Modifier.isPublic(type.getModifiers()))
            .toList();
    ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
    String parent = Type.getInternalName(base);
    String name = parent + "$Forwarding";
    writer.visit(
        Opcodes.V17,
        Opcodes.ACC_PUBLIC,
        name,
        null,
        parent,
        interfaces.stream().map(Type::getInternalName).toArray(String[]::new));
    writeConstructor(writer, parent);
    Set<String> written = new HashSet<>();
    for (Class<?> type : interfaces) {
      for (Method method : type.getMethods()) {
        if (!Modifier.isStatic(method.getModifiers())
            && !isWritten(method)
            && written.add(method.getName() + Type.getMethodDescriptor(method))) {
          writeForwarder(writer, name, type, method);
        }
      }
    }
    return new Loader(base, next).define(writer.toByteArray()).asSubclass(base);
  }

  /** An extension's overload of such a name is not written by hand. */
  private boolean isWritten(Method method) {
    return own.contains(method.getName())
        && Arrays.stream(ParserInterface.class.getMethods())
            .anyMatch(
                sparks ->
                    sparks.getName().equals(method.getName())
                        && Arrays.equals(sparks.getParameterTypes(), method.getParameterTypes()));
  }

  private static void writeConstructor(ClassWriter writer, String parent) {
    String descriptor =
        Type.getMethodDescriptor(
            Type.VOID_TYPE, Type.getType(ParserInterface.class), Type.getType(List.class));
    MethodVisitor code = writer.visitMethod(Opcodes.ACC_PUBLIC, "<init>", descriptor, null, null);
    code.visitVarInsn(Opcodes.ALOAD, 0);
    finishCall(code, Opcodes.INVOKESPECIAL, parent, "<init>", descriptor);
  }

  private static void writeForwarder(
      ClassWriter writer, String self, Class<?> type, Method method) {
    String descriptor = Type.getMethodDescriptor(method);
    MethodVisitor code =
        writer.visitMethod(Opcodes.ACC_PUBLIC, method.getName(), descriptor, null, null);
    code.visitVarInsn(Opcodes.ALOAD, 0);
    code.visitFieldInsn(Opcodes.GETFIELD, self, "next", Type.getDescriptor(ParserInterface.class));
    code.visitTypeInsn(Opcodes.CHECKCAST, Type.getInternalName(type));
    finishCall(
        code, Opcodes.INVOKEINTERFACE, Type.getInternalName(type), method.getName(), descriptor);
  }

  /** Passes the method's own arguments to the receiver on the stack, and returns the result. */
  private static void finishCall(
      MethodVisitor code, int opcode, String owner, String name, String descriptor) {
    int slot = 1;
    for (Type argument : Type.getArgumentTypes(descriptor)) {
      code.visitVarInsn(argument.getOpcode(Opcodes.ILOAD), slot);
      slot += argument.getSize();
    }
    code.visitMethodInsn(opcode, owner, name, descriptor, opcode == Opcodes.INVOKEINTERFACE);
    code.visitInsn(Type.getReturnType(descriptor).getOpcode(Opcodes.IRETURN));
    code.visitMaxs(0, 0);
  }

  /** Sash and the other extension may come from different class loaders. */
  private static final class Loader extends ClassLoader {
    private final Class<?> next;

    Loader(Class<?> base, Class<?> next) {
      super(base.getClassLoader());
      this.next = next;
    }

    Class<?> define(byte[] code) {
      return defineClass(null, code, 0, code.length);
    }

    @Override
    protected Class<?> findClass(String name) throws ClassNotFoundException {
      return Class.forName(name, false, next.getClassLoader());
    }
  }
}
