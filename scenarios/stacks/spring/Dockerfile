FROM maven:3-eclipse-temurin-21 AS build
WORKDIR /src
COPY pom.xml .
COPY src src
RUN mvn -B -q package && install -D -m 644 target/app.jar /out/app.jar

FROM eclipse-temurin:21-jre
COPY --from=build /out /app
USER 1000:1000
EXPOSE 8080
CMD ["java", "-jar", "/app/app.jar"]
